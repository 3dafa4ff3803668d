/* Encodes a picture with stb_image_write and decodes it with stb_image, all in memory. */
#include "picture.h"

#define STBI_NO_STDIO
#define STBI_NO_THREAD_LOCALS
#define STBI_WRITE_NO_STDIO
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

typedef enum { PNG, BMP, TGA, FINE_JPEG, COARSE_JPEG, FORMAT_COUNT } format;

typedef struct {
    int size;
    uint8_t bytes[2 * WIDTH * HEIGHT * MOST_CHANNELS];
} buffer;

static void append(void *context, void *bytes, int count)
{
    buffer *file = context;
    CHECK(count <= COUNT(file->bytes) - file->size);
    memcpy(file->bytes + file->size, bytes, count);
    file->size += count;
}

static bool encode(buffer *file, format kind, const uint8_t *pixels, int channels)
{
    int quality = kind == FINE_JPEG ? 95 : 60;
    file->size = 0;
    switch (kind) {
    case PNG:
        return stbi_write_png_to_func(append, file, WIDTH, HEIGHT, channels, pixels, 0);
    case BMP:
        return stbi_write_bmp_to_func(append, file, WIDTH, HEIGHT, channels, pixels);
    case TGA:
        return stbi_write_tga_to_func(append, file, WIDTH, HEIGHT, channels, pixels);
    default:
        return stbi_write_jpg_to_func(append, file, WIDTH, HEIGHT, channels, pixels, quality);
    }
}

static uint32_t round_trip(format kind, int channels)
{
    static uint8_t pixels[WIDTH * HEIGHT * MOST_CHANNELS];
    static buffer file;
    int width, height, stored, error = 0, size = WIDTH * HEIGHT * channels;
    draw_picture(pixels, channels);
    CHECK(encode(&file, kind, pixels, channels));
    uint8_t *decoded =
        stbi_load_from_memory(file.bytes, file.size, &width, &height, &stored, channels);
    CHECK(decoded && width == WIDTH && height == HEIGHT);
    for (int i = 0; i < size; i++)
        error += abs(decoded[i] - pixels[i]);
    CHECK(error <= (kind < FINE_JPEG ? 0 : 6 * size));
    uint32_t checksum = mix(checksum_bytes(file.bytes, file.size), checksum_bytes(decoded, size));
    stbi_image_free(decoded);
    return checksum;
}

int main(void)
{
    static const char *const names[] = {"png", "bmp", "tga", "fine jpeg", "coarse jpeg"};
    for (format kind = PNG; kind < FORMAT_COUNT; kind++) {
        uint32_t checksum = round_trip(kind, 1);
        print_checksum(names[kind], mix(checksum, round_trip(kind, kind < FINE_JPEG ? 4 : 3)));
    }
    return 0;
}
