/* Enlarges a picture and shrinks it again with each filter of stb_image_resize. */
#include "picture.h"

#define STB_IMAGE_RESIZE_IMPLEMENTATION
#include <stb/stb_image_resize.h>

enum { LARGE_WIDTH = 2 * WIDTH, LARGE_HEIGHT = 2 * HEIGHT };

static uint32_t round_trip(stbir_filter filter, int channels, stbir_colorspace space)
{
    static uint8_t pixels[WIDTH * HEIGHT * MOST_CHANNELS], restored[sizeof pixels];
    static uint8_t large[LARGE_WIDTH * LARGE_HEIGHT * MOST_CHANNELS];
    int alpha = channels == 4 ? 3 : STBIR_ALPHA_CHANNEL_NONE;
    int size = WIDTH * HEIGHT * channels, error = 0;
    draw_picture(pixels, channels);
    CHECK(stbir_resize_uint8_generic(pixels, WIDTH, HEIGHT, 0, large, LARGE_WIDTH, LARGE_HEIGHT, 0,
                                     channels, alpha, 0, STBIR_EDGE_CLAMP, filter, space, NULL));
    CHECK(stbir_resize_uint8_generic(large, LARGE_WIDTH, LARGE_HEIGHT, 0, restored, WIDTH, HEIGHT,
                                     0, channels, alpha, 0, STBIR_EDGE_REFLECT, filter, space,
                                     NULL));
    for (int i = 0; i < size; i++)
        error += abs(restored[i] - pixels[i]);
    CHECK(error < 6 * size);
    return checksum_bytes(restored, size);
}

int main(void)
{
    print_checksum("box", round_trip(STBIR_FILTER_BOX, 1, STBIR_COLORSPACE_LINEAR));
    print_checksum("triangle", round_trip(STBIR_FILTER_TRIANGLE, 2, STBIR_COLORSPACE_LINEAR));
    print_checksum("spline", round_trip(STBIR_FILTER_CUBICBSPLINE, 3, STBIR_COLORSPACE_SRGB));
    print_checksum("catmull-rom", round_trip(STBIR_FILTER_CATMULLROM, 4, STBIR_COLORSPACE_LINEAR));
    print_checksum("mitchell", round_trip(STBIR_FILTER_MITCHELL, 4, STBIR_COLORSPACE_SRGB));
    return 0;
}
