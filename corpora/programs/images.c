/* Image kernels: convolution, edges, a median filter, block transforms, scaling and dithering. */
#include "support.h"

enum { SIDE = 48, PIXELS = SIDE * SIDE };

typedef struct {
    int width, height;
    uint8_t pixels[PIXELS];
} image;

static inline int pixel_at(const image *source, int x, int y)
{
    x = clamp(x, 0, source->width - 1);
    return source->pixels[clamp(y, 0, source->height - 1) * source->width + x];
}

void convolve(uint8_t *restrict output, const image *source, const int weights[25], int shift)
{
    for (int y = 0; y < source->height; y++)
        for (int x = 0; x < source->width; x++) {
            int sum = 0;
            UNROLLED
            for (int i = 0; i < 25; i++)
                sum += weights[i] * pixel_at(source, x + i % 5 - 2, y + i / 5 - 2);
            *output++ = (uint8_t)clamp(sum >> shift, 0, 255);
        }
}

int edge_strength(const image *source)
{
    int total = 0;
    for (int y = 0; y < source->height; y++)
        for (int x = 0; x < source->width; x++) {
            int across = 0, down = 0;
            for (int i = -1; i <= 1; i++) {
                int weight = i ? 1 : 2;
                across +=
                    weight * (pixel_at(source, x + 1, y + i) - pixel_at(source, x - 1, y + i));
                down += weight * (pixel_at(source, x + i, y + 1) - pixel_at(source, x + i, y - 1));
            }
            total += __builtin_abs(across) + __builtin_abs(down);
        }
    return total;
}

void median_filter(uint8_t *output, const image *source)
{
    for (int y = 0; y < source->height; y++)
        for (int x = 0; x < source->width; x++) {
            int window[9];
            UNROLLED
            for (int i = 0; i < 9; i++)
                window[i] = pixel_at(source, x + i % 3 - 1, y + i / 3 - 1);
            UNROLLED
            for (int step = 0; step < 36; step++) {
                int *pair = window + step % 4 * 2 + step / 4 % 2, first = pair[0];
                pair[0] = first < pair[1] ? first : pair[1];
                pair[1] = first < pair[1] ? pair[1] : first;
            }
            *output++ = (uint8_t)window[4];
        }
}

/* The 8 by 8 Hadamard transform, which is its own inverse but for a factor of 64. */
void hadamard(int output[64], const int input[64])
{
    int block[64];
    memcpy(block, input, sizeof block);
    UNROLLED
    for (int step = 0; step < 6 * 32; step++) {
        int half = 1 << step / 32, low = step % 32 * 2 - step % half, first = block[low];
        block[low] = first + block[low + half];
        block[low + half] = first - block[low + half];
    }
    memcpy(output, block, sizeof block);
}

void quantize_blocks(uint8_t *output, const image *source, int quantum)
{
    int block[64];
    for (int y = 0; y < source->height; y += 8)
        for (int x = 0; x < source->width; x += 8) {
            for (int i = 0; i < 64; i++)
                block[i] = source->pixels[(y + i / 8) * source->width + x + i % 8];
            hadamard(block, block);
            for (int i = 0; i < 64; i++)
                block[i] -= block[i] % quantum;
            hadamard(block, block);
            for (int i = 0; i < 64; i++)
                output[(y + i / 8) * source->width + x + i % 8] = clamp(block[i] / 64, 0, 255);
        }
}

/* Rotates and scales with bilinear sampling; the sine and cosine have eight fraction bits. */
void warp(uint8_t *output, const image *source, int cosine, int sine)
{
    for (int y = 0; y < source->height; y++)
        for (int x = 0; x < source->width; x++) {
            int across = x * cosine - y * sine, down = x * sine + y * cosine, sum = 0;
            for (int corner = 0; corner < 4; corner++) {
                int right = corner & 1, below = corner >> 1;
                int weight = (right ? across & 255 : 256 - (across & 255)) *
                             (below ? down & 255 : 256 - (down & 255));
                sum += weight * pixel_at(source, (across >> 8) + right, (down >> 8) + below);
            }
            *output++ = (uint8_t)(sum >> 16);
        }
}

/* Floyd and Steinberg's error diffusion. */
void dither(uint8_t *output, const image *source)
{
    int errors[2][SIDE + 2] = {{0}};
    for (int y = 0; y < source->height; y++) {
        int *current = errors[y & 1] + 1, *next = errors[~y & 1] + 1;
        memset(next - 1, 0, sizeof errors[0]);
        for (int x = 0; x < source->width; x++) {
            int wanted = pixel_at(source, x, y) + current[x] / 16;
            int error = wanted - (*output++ = wanted < 128 ? 0 : 255);
            current[x + 1] += 7 * error;
            next[x - 1] += 3 * error;
            next[x] += 5 * error;
            next[x + 1] += error;
        }
    }
}

int main(void)
{
    static image source = {SIDE, SIDE, {0}}, result = {SIDE, SIDE, {0}};
    static const int binomial[5] = {1, 4, 6, 4, 1};
    int weights[25];
    uint32_t seed = 6;
    for (int i = 0; i < PIXELS; i++)
        source.pixels[i] = (uint8_t)(i % SIDE * (i / SIDE) / 12 + random_below(&seed, 60));
    for (int i = 0; i < 25; i++)
        weights[i] = binomial[i / 5] * binomial[i % 5];
    int edges = edge_strength(&source);

    convolve(result.pixels, &source, weights, 8);
    CHECK(edge_strength(&result) < edges);
    print_checksum("blur", checksum_bytes(result.pixels, PIXELS));
    median_filter(result.pixels, &source);
    CHECK(edge_strength(&result) < edges);
    print_checksum("median", checksum_bytes(result.pixels, PIXELS));
    quantize_blocks(result.pixels, &source, 1);
    warp(source.pixels, &result, 221, 128);
    print_checksum("warp", checksum_bytes(source.pixels, PIXELS));
    quantize_blocks(result.pixels, &source, 1);
    CHECK(memcmp(result.pixels, source.pixels, PIXELS) == 0);
    warp(result.pixels, &source, 256, 0);
    CHECK(memcmp(result.pixels, source.pixels, PIXELS) == 0);
    quantize_blocks(result.pixels, &source, 90);
    dither(source.pixels, &result);
    print_checksum("dither", checksum_bytes(source.pixels, PIXELS));
    return 0;
}
