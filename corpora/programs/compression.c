/* A sliding-window compressor followed by canonical Huffman coding, and the way back. */
#include "support.h"

enum { SIZE = 6000, SYMBOLS = 256, LONGEST_CODE = 24, SHORTEST_MATCH = 3, LONGEST_MATCH = 130 };

typedef struct {
    uint8_t *bytes;
    int position;
} bit_stream;

typedef struct {
    uint8_t lengths[SYMBOLS], sorted[SYMBOLS];
    uint32_t codes[SYMBOLS], counts[LONGEST_CODE + 1];
} code_table;

void write_bits(bit_stream *stream, uint32_t bits, int count)
{
    for (; count--; stream->position++)
        stream->bytes[stream->position / 8] |= (bits >> count & 1) << stream->position % 8;
}

int read_bit(bit_stream *stream)
{
    int position = stream->position++;
    return stream->bytes[position / 8] >> position % 8 & 1;
}

int flush_literals(uint8_t *output, int size, const uint8_t *literals, int count)
{
    while (count > 0) {
        int run = count < 128 ? count : 128;
        output[size] = (uint8_t)(run - 1);
        memcpy(output + size + 1, literals, run);
        size += run + 1;
        literals += run;
        count -= run;
    }
    return size;
}

int pack_matches(const uint8_t *input, int count, uint8_t *output, int effort)
{
    int16_t newest[1024], older[SIZE];
    int size = 0, covered = 0;
    memset(newest, -1, sizeof newest);
    for (int here = 0; here + SHORTEST_MATCH <= count; here++) {
        int bucket = (input[here] * 961 + input[here + 1] * 31 + input[here + 2]) & 1023;
        int best = 0, distance = 0, limit = clamp(count - here, 0, LONGEST_MATCH);
        older[here] = newest[bucket];
        newest[bucket] = (int16_t)here;
        if (here < covered)
            continue;
        for (int there = older[here], tries = effort; there >= 0 && tries--; there = older[there]) {
            int length = 0;
            while (length < limit && input[there + length] == input[here + length])
                length++;
            if (length > best) {
                best = length;
                distance = here - there;
            }
        }
        if (best < SHORTEST_MATCH)
            continue;
        size = flush_literals(output, size, input + covered, here - covered);
        output[size++] = (uint8_t)(128 + best - SHORTEST_MATCH);
        output[size++] = (uint8_t)distance;
        output[size++] = (uint8_t)(distance >> 8);
        covered = here + best;
    }
    return flush_literals(output, size, input + covered, count - covered);
}

int unpack_matches(const uint8_t *input, int count, uint8_t *output)
{
    int size = 0;
    for (const uint8_t *end = input + count; input < end;) {
        int tag = *input++;
        if (tag < 128) {
            memcpy(output + size, input, tag + 1);
            size += tag + 1;
            input += tag + 1;
            continue;
        }
        int distance = input[0] | input[1] << 8;
        input += 2;
        for (int left = tag - 128 + SHORTEST_MATCH; left; left--, size++)
            output[size] = output[size - distance];
    }
    return size;
}

int take_lightest(const int *weights, int *parents, int parent)
{
    int best = -1;
    for (int node = 0; node < parent; node++)
        if (weights[node] && !parents[node] && (best < 0 || weights[node] < weights[best]))
            best = node;
    if (best >= 0)
        parents[best] = parent;
    return best;
}

void choose_lengths(code_table *table, const uint8_t *input, int count)
{
    int weights[2 * SYMBOLS] = {0}, parents[2 * SYMBOLS] = {0};
    for (int i = 0; i < count; i++)
        weights[input[i]]++;
    for (int node = SYMBOLS; weights[node - 1] < count; node++) {
        int first = take_lightest(weights, parents, node);
        weights[node] = weights[first] + weights[take_lightest(weights, parents, node)];
    }
    for (int symbol = 0; symbol < SYMBOLS; symbol++)
        for (int node = symbol; parents[node]; node = parents[node])
            table->lengths[symbol]++;
}

void assign_codes(code_table *table)
{
    uint32_t code = 0, used = 0;
    for (int length = 1; length <= LONGEST_CODE; length++, code *= 2)
        for (int symbol = 0; symbol < SYMBOLS; symbol++)
            if (table->lengths[symbol] == length) {
                table->codes[symbol] = code++;
                table->sorted[used++] = (uint8_t)symbol;
                table->counts[length]++;
            }
    CHECK(code == 2u << LONGEST_CODE);
}

uint8_t read_symbol(const code_table *table, bit_stream *stream)
{
    uint32_t offset = 0, skipped = 0;
    for (int length = 1;; length++) {
        offset = 2 * offset + read_bit(stream);
        if (offset < table->counts[length])
            return table->sorted[skipped + offset];
        offset -= table->counts[length];
        skipped += table->counts[length];
    }
}

void make_text(uint8_t *text, int count, uint32_t seed)
{
    static const char *const words[] = {"river ", "dam ",  "overflows ", "the ",
                                        "gate, ", "and\n", "reservoir ", "slowly "};
    for (int size = 0; size < count;) {
        for (const char *word = words[random_below(&seed, 8)]; *word && size < count; word++)
            text[size++] = random_below(&seed, 40) ? *word : (uint8_t)random_next(&seed);
    }
}

int main(void)
{
    static uint8_t text[SIZE], packed[2 * SIZE], coded[2 * SIZE], restored[SIZE];
    static code_table table;
    bit_stream writer = {coded, 0}, reader = {coded, 0};
    make_text(text, SIZE, 2);
    int size = pack_matches(text, SIZE, packed, 16);
    print_checksum("matches", checksum_bytes(packed, size));
    choose_lengths(&table, packed, size);
    assign_codes(&table);
    for (int i = 0; i < size; i++)
        write_bits(&writer, table.codes[packed[i]], table.lengths[packed[i]]);
    print_checksum("huffman", checksum_bytes(coded, writer.position / 8));
    memset(packed, 0, sizeof packed);
    for (int i = 0; i < size; i++)
        packed[i] = read_symbol(&table, &reader);
    CHECK(reader.position == writer.position && writer.position < 4 * SIZE);
    CHECK(unpack_matches(packed, size, restored) == SIZE && !memcmp(text, restored, SIZE));
    return 0;
}
