/* SHA-256, SHA3-256, CRC-32, Adler-32 and polynomial hashes, checked against known answers. */
#include "support.h"

typedef struct {
    uint32_t state[8], constants[64];
    uint8_t block[64];
    uint32_t length;
} sha256;

/* The first 32 bits of the fraction of a square or cube root, by Newton's method. */
uint32_t root_fraction(int number, int degree)
{
    double root = 4;
    for (int step = 0; step < 12; step++)
        root = ((degree - 1) * root + number / (degree == 2 ? root : root * root)) / degree;
    return (uint32_t)((root - (int)root) * 4294967296.0);
}

int next_prime(int number)
{
    for (number++;; number++) {
        int divisor = 2;
        while (number % divisor)
            divisor++;
        if (divisor == number)
            return number;
    }
}

void sha256_start(sha256 *hash)
{
    for (int i = 0, prime = 2; i < 64; i++, prime = next_prime(prime)) {
        hash->constants[i] = root_fraction(prime, 3);
        if (i < 8)
            hash->state[i] = root_fraction(prime, 2);
    }
    hash->length = 0;
}

void sha256_compress(sha256 *hash)
{
    uint32_t schedule[64], work[8];
    for (int i = 0; i < 16; i++) {
        const uint8_t *bytes = hash->block + 4 * i;
        schedule[i] = (uint32_t)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
    }
    for (int i = 16; i < 64; i++) {
        uint32_t early = schedule[i - 15], late = schedule[i - 2];
        schedule[i] = schedule[i - 16] + schedule[i - 7];
        schedule[i] += rotate_left(early, 25) ^ rotate_left(early, 14) ^ early >> 3;
        schedule[i] += rotate_left(late, 15) ^ rotate_left(late, 13) ^ late >> 10;
    }
    memcpy(work, hash->state, sizeof work);
    for (int round = 0; round < 64; round += 8) {
        UNROLLED
        for (int i = 0; i < 8; i++) {
            uint32_t top = work[-i & 7], middle = work[(4 - i) & 7];
            uint32_t second = work[(1 - i) & 7], third = work[(2 - i) & 7];
            uint32_t sum = work[7 - i] + hash->constants[round + i] + schedule[round + i];
            sum += rotate_left(middle, 26) ^ rotate_left(middle, 21) ^ rotate_left(middle, 7);
            sum += (middle & work[(5 - i) & 7]) ^ (~middle & work[(6 - i) & 7]);
            work[(3 - i) & 7] += sum;
            sum += rotate_left(top, 30) ^ rotate_left(top, 19) ^ rotate_left(top, 10);
            work[7 - i] = sum + ((top & second) ^ (top & third) ^ (second & third));
        }
    }
    for (int i = 0; i < 8; i++)
        hash->state[i] += work[i];
}

void sha256_add(sha256 *hash, uint8_t byte)
{
    hash->block[hash->length++ % 64] = byte;
    if (hash->length % 64 == 0)
        sha256_compress(hash);
}

uint32_t sha256_first_word(const uint8_t *message, int length)
{
    sha256 hash;
    sha256_start(&hash);
    for (int i = 0; i < length; i++)
        sha256_add(&hash, message[i]);
    sha256_add(&hash, 0x80);
    while (hash.length % 64 != 56)
        sha256_add(&hash, 0);
    for (int shift = 56; shift >= 0; shift -= 8)
        sha256_add(&hash, (uint8_t)((uint64_t)length * 8 >> shift));
    return hash.state[0];
}

uint64_t keccak_round_constant(uint8_t *feedback)
{
    uint64_t constant = 0;
    for (int i = 0; i < 7; i++) {
        constant |= (uint64_t)(*feedback & 1) << ((1 << i) - 1);
        *feedback = (uint8_t)(*feedback << 1 ^ (*feedback & 0x80 ? 0x71 : 0));
    }
    return constant;
}

void keccak_permute(uint64_t lanes[25])
{
    uint8_t feedback = 1;
    for (int round = 0; round < 24; round++) {
        uint64_t parity[5] = {0}, moved[25];
        UNROLLED
        for (int i = 0; i < 25; i++)
            parity[i % 5] ^= lanes[i];
        UNROLLED
        for (int i = 0; i < 25; i++)
            lanes[i] ^= parity[(i + 4) % 5] ^ rotate_left_wide(parity[(i + 1) % 5], 1);
        moved[0] = lanes[0];
        UNROLLED
        for (int step = 1, x = 1, y = 0; step <= 24; step++) {
            int row = (2 * x + 3 * y) % 5;
            moved[y + 5 * row] = rotate_left_wide(lanes[x + 5 * y], step * (step + 1) / 2 % 64);
            x = y;
            y = row;
        }
        UNROLLED
        for (int i = 0; i < 25; i++) {
            const uint64_t *row = moved + i / 5 * 5;
            lanes[i] = moved[i] ^ (~row[(i + 1) % 5] & row[(i + 2) % 5]);
        }
        lanes[0] ^= keccak_round_constant(&feedback);
    }
}

uint64_t sha3_first_lane(const uint8_t *message, int length)
{
    enum { RATE = 136 };
    uint64_t lanes[25] = {0};
    for (int i = 0; i < length; i++) {
        lanes[i % RATE / 8] ^= (uint64_t)message[i] << i % 8 * 8;
        if (i % RATE == RATE - 1)
            keccak_permute(lanes);
    }
    lanes[length % RATE / 8] ^= (uint64_t)6 << length % 8 * 8;
    lanes[RATE / 8 - 1] ^= (uint64_t)1 << 63;
    keccak_permute(lanes);
    return lanes[0];
}

/* Polynomial fingerprints in sixteen bases at once, as a similarity sketch takes them. */
void sketch(uint64_t *restrict prints, const uint64_t *bases, const uint8_t *message, int length)
{
    for (int i = 0; i < length; i++) {
        UNROLLED
        for (int j = 0; j < 16; j++)
            prints[j] = prints[j] * bases[j] + message[i];
    }
}

uint32_t crc32(const uint8_t *message, int length)
{
    uint32_t remainder = ~0u;
    for (int i = 0; i < length; i++) {
        remainder ^= message[i];
        for (int bit = 0; bit < 8; bit++)
            remainder = remainder >> 1 ^ (remainder & 1 ? 0xedb88320 : 0);
    }
    return ~remainder;
}

uint32_t adler32(const uint8_t *message, int length)
{
    uint32_t low = 1, high = 0;
    for (int i = 0; i < length; i++) {
        low = (low + message[i]) % 65521;
        high = (high + low) % 65521;
    }
    return high << 16 | low;
}

int main(void)
{
    static uint8_t message[6000];
    uint32_t seed = 1;
    CHECK(sha256_first_word((const uint8_t *)"abc", 3) == 0xba7816bf);
    CHECK(sha3_first_lane((const uint8_t *)"abc", 3) == 0xb225e24fa75d983a);
    CHECK(crc32((const uint8_t *)"123456789", 9) == 0xcbf43926);
    CHECK(adler32((const uint8_t *)"abc", 3) == 0x024d0127);
    random_bytes(&seed, message, COUNT(message));
    print_checksum("sha256", sha256_first_word(message, COUNT(message)));
    print_checksum("sha3", mix_wide(0, sha3_first_lane(message, COUNT(message))));
    print_checksum("crc32", crc32(message, COUNT(message)));
    print_checksum("adler32", adler32(message, COUNT(message)));

    uint64_t prints[16] = {0}, bases[16];
    for (int i = 0; i < 16; i++)
        bases[i] = 256 + i;
    sketch(prints, bases, (const uint8_t *)"abc", 3);
    CHECK(prints[0] == 0x616263);
    sketch(prints, bases, message, COUNT(message));
    print_checksum("sketch", mix_wide(0, prints[15]));
    return 0;
}
