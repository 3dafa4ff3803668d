/* Five ways to sort, and a balanced search tree, which must all agree. */
#include "support.h"

enum { KEYS = 1024, RUN = 32 };

typedef struct node {
    struct node *children[2];
    uint32_t key;
    int height;
} node;

static inline void order_pair(uint32_t *low, uint32_t *high)
{
    uint32_t first = *low, second = *high;
    *low = first < second ? first : second;
    *high = first < second ? second : first;
}

void insertion_sort(uint32_t *keys, int count)
{
    for (int i = 1; i < count; i++) {
        uint32_t key = keys[i];
        int hole = i;
        for (; hole && keys[hole - 1] > key; hole--)
            keys[hole] = keys[hole - 1];
        keys[hole] = key;
    }
}

void quick_sort(uint32_t *keys, int count)
{
    while (count > 12) {
        order_pair(keys, keys + count / 2);
        order_pair(keys + count / 2, keys + count - 1);
        order_pair(keys, keys + count / 2);
        uint32_t pivot = keys[count / 2];
        int low = 0, high = count - 1;
        for (;;) {
            while (keys[++low] < pivot) {
            }
            while (keys[--high] > pivot) {
            }
            if (low >= high)
                break;
            order_pair(keys + low, keys + high);
        }
        quick_sort(keys + low, count - low);
        count = low;
    }
    insertion_sort(keys, count);
}

void sift_down(uint32_t *keys, int parent, int count)
{
    for (int child; (child = 2 * parent + 1) < count; parent = child) {
        child += child + 1 < count && keys[child + 1] > keys[child];
        if (keys[parent] >= keys[child])
            return;
        order_pair(keys + child, keys + parent);
    }
}

void heap_sort(uint32_t *keys, int count)
{
    for (int i = count / 2; i--;)
        sift_down(keys, i, count);
    while (--count > 0) {
        order_pair(keys, keys + count);
        sift_down(keys, 0, count);
    }
}

/* Batcher's bitonic network, without a branch. */
void sort_run(uint32_t keys[RUN])
{
    UNROLLED
    for (int level = 0; level < 5; level++) {
        UNROLLED
        for (int step = 0; step < 5 * RUN / 2; step++) {
            int stage = step / (RUN / 2), pair = step % (RUN / 2);
            if (stage > level)
                continue;
            int half = 1 << (level - stage), low = 2 * pair - pair % half;
            order_pair(keys + low, keys + (low ^ (stage ? half : 2 * half - 1)));
        }
    }
}

/* The count must be a power of two, and at least one run. */
void merge_sort(uint32_t *keys, int count)
{
    uint32_t saved[KEYS / 2];
    for (int start = 0; start < count; start += RUN)
        sort_run(keys + start);
    for (int width = RUN; width < count; width *= 2)
        for (uint32_t *run = keys; run < keys + count; run += 2 * width) {
            memcpy(saved, run, width * sizeof *run);
            for (int left = 0, right = width, next = 0; left < width; next++) {
                bool from_right = right < 2 * width && run[right] < saved[left];
                run[next] = from_right ? run[right++] : saved[left++];
            }
        }
}

void radix_sort(uint32_t *keys, int count)
{
    uint32_t moved[KEYS];
    for (int shift = 0; shift < 32; shift += 8) {
        int starts[257] = {0};
        for (int i = 0; i < count; i++)
            starts[(keys[i] >> shift & 255) + 1]++;
        for (int digit = 0; digit < 256; digit++)
            starts[digit + 1] += starts[digit];
        for (int i = 0; i < count; i++)
            moved[starts[keys[i] >> shift & 255]++] = keys[i];
        memcpy(keys, moved, count * sizeof *keys);
    }
}

int height_of(const node *tree)
{
    return tree ? tree->height : 0;
}

node *measure(node *tree)
{
    int left = height_of(tree->children[0]), right = height_of(tree->children[1]);
    tree->height = 1 + (left > right ? left : right);
    return tree;
}

node *lift_child(node *tree, int side)
{
    node *child = tree->children[side];
    tree->children[side] = child->children[!side];
    child->children[!side] = measure(tree);
    return measure(child);
}

node *insert(node *tree, node *leaf)
{
    if (!tree)
        return leaf;
    int side = leaf->key >= tree->key;
    node *child = tree->children[side] = insert(tree->children[side], leaf);
    if (child->height - height_of(tree->children[!side]) < 2)
        return measure(tree);
    if (height_of(child->children[!side]) > height_of(child->children[side]))
        tree->children[side] = lift_child(child, !side);
    return lift_child(tree, side);
}

uint32_t *flatten(const node *tree, uint32_t *keys)
{
    if (!tree)
        return keys;
    keys = flatten(tree->children[0], keys);
    *keys = tree->key;
    return flatten(tree->children[1], keys + 1);
}

int main(void)
{
    static void (*const sorts[])(uint32_t *, int) = {quick_sort, heap_sort, merge_sort, radix_sort,
                                                     insertion_sort};
    static node nodes[KEYS];
    static uint32_t expected[KEYS], keys[KEYS];
    uint32_t seed = 7, checksum = 0;
    node *tree = NULL;
    for (int i = 0; i < KEYS; i++) {
        nodes[i] = (node){.key = random_next(&seed) >> i % 28, .height = 1};
        tree = insert(tree, &nodes[i]);
    }
    CHECK(flatten(tree, expected) == expected + KEYS && tree->height < 15);
    for (int method = 0; method < COUNT(sorts); method++) {
        for (int i = 0; i < KEYS; i++)
            keys[i] = nodes[i].key;
        sorts[method](keys, KEYS);
        CHECK(memcmp(keys, expected, sizeof keys) == 0);
    }
    for (int i = 0; i < KEYS; i++)
        checksum = mix(checksum, keys[i]);
    print_checksum("sorted", checksum);
    return 0;
}
