/* Dense linear algebra: tiled products, LU decomposition and conjugate gradients. */
#include "support.h"

enum { ORDER = 30, TILE = 6, CELLS = ORDER * ORDER };

/* Each tile of the product stays in registers for as long as they last. */
#define DEFINE_TILED_PRODUCT(name, type, tile)                                       \
    void name(type *product, const type *left, const type *right, int order)         \
    {                                                                                \
        for (int row = 0; row < order; row += tile)                                  \
            for (int column = 0; column < order; column += tile) {                   \
                type sums[tile * tile] = {0};                                        \
                for (int k = 0; k < order; k++) {                                    \
                    UNROLLED                                                         \
                    for (int i = 0; i < tile * tile; i++)                            \
                        sums[i] += left[(row + i / tile) * order + k] *              \
                                   right[k * order + column + i % tile];             \
                }                                                                    \
                UNROLLED                                                             \
                for (int i = 0; i < tile * tile; i++)                                \
                    product[(row + i / tile) * order + column + i % tile] = sums[i]; \
            }                                                                        \
    }

DEFINE_TILED_PRODUCT(multiply_reals, double, TILE)
DEFINE_TILED_PRODUCT(multiply_integers, int32_t, 5)

double dot(const double *left, const double *right, int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += left[i] * right[i];
    return sum;
}

void add_scaled(double *target, const double *source, double scale, int count)
{
    for (int i = 0; i < count; i++)
        target[i] += scale * source[i];
}

void apply(double *result, const double *matrix, const double *vector, int order)
{
    for (int row = 0; row < order; row++)
        result[row] = dot(matrix + row * order, vector, order);
}

void swap_rows(double *first, double *second, int count)
{
    for (int i = 0; i < count; i++) {
        double saved = first[i];
        first[i] = second[i];
        second[i] = saved;
    }
}

void decompose(double *matrix, int *pivots, int order)
{
    for (int step = 0; step < order; step++) {
        double *top = matrix + step * order;
        int best = step;
        for (int row = step + 1; row < order; row++)
            if (__builtin_fabs(matrix[row * order + step]) >
                __builtin_fabs(matrix[best * order + step]))
                best = row;
        pivots[step] = best;
        swap_rows(top, matrix + best * order, order);
        for (double *row = top + order; row < matrix + order * order; row += order) {
            row[step] /= top[step];
            add_scaled(row + step + 1, top + step + 1, -row[step], order - step - 1);
        }
    }
}

void substitute(double *vector, const double *factors, const int *pivots, int order)
{
    for (int row = 0; row < order; row++) {
        swap_rows(vector + row, vector + pivots[row], 1);
        vector[row] -= dot(factors + row * order, vector, row);
    }
    for (int row = order - 1; row >= 0; row--) {
        const double *diagonal = factors + row * order + row;
        vector[row] -= dot(diagonal + 1, vector + row + 1, order - row - 1);
        vector[row] /= *diagonal;
    }
}

void conjugate_gradients(double *solution, const double *matrix, const double *target, int order)
{
    double residual[ORDER], direction[ORDER], image[ORDER], error = dot(target, target, order);
    for (int i = 0; i < order; i++) {
        solution[i] = 0;
        residual[i] = direction[i] = target[i];
    }
    for (int step = 0; step < 3 * order && error > 1e-12; step++) {
        apply(image, matrix, direction, order);
        double length = error / dot(direction, image, order), previous = error;
        add_scaled(solution, direction, length, order);
        add_scaled(residual, image, -length, order);
        error = dot(residual, residual, order);
        for (int i = 0; i < order; i++)
            direction[i] = residual[i] + error / previous * direction[i];
    }
}

int main(void)
{
    static int32_t integers[CELLS], integer_square[CELLS];
    static double reals[CELLS], square[CELLS], expected[ORDER], target[ORDER], solution[ORDER];
    int pivots[ORDER];
    uint32_t seed = 5, checksum = 0;
    for (int row = 0; row < ORDER; row++) {
        expected[row] = random_below(&seed, 100);
        for (int column = 0; column <= row; column++)
            integers[row * ORDER + column] = integers[column * ORDER + row] =
                random_below(&seed, 19) - 9 + (row == column ? 90 : 0);
    }
    for (int i = 0; i < CELLS; i++)
        reals[i] = integers[i];
    multiply_integers(integer_square, integers, integers, ORDER);
    multiply_reals(square, reals, reals, ORDER);
    for (int i = 0; i < CELLS; i++) {
        CHECK(square[i] == integer_square[i]);
        checksum = mix(checksum, integer_square[i]);
    }
    print_checksum("product", checksum);

    apply(target, square, expected, ORDER);
    conjugate_gradients(solution, square, target, ORDER);
    decompose(square, pivots, ORDER);
    substitute(target, square, pivots, ORDER);
    for (int i = 0; i < ORDER; i++) {
        CHECK(is_near(solution[i], expected[i], 1e-6) && is_near(target[i], expected[i], 1e-6));
        /* NOLINTNEXTLINE(bugprone-incorrect-roundings): any repeatable rounding will do */
        checksum = mix(checksum, (int)(solution[i] + 0.5));
    }
    print_checksum("solution", checksum);
    return 0;
}
