/* The test picture of the image drivers. */
#ifndef BENCH_DRIVERS_PICTURE_H
#define BENCH_DRIVERS_PICTURE_H

#include "../../corpora/programs/support.h"

enum { WIDTH = 72, HEIGHT = 56, MOST_CHANNELS = 4 };

/* Gradients with a flat disc and a noisy band, so that every way of coding a row gets used. */
static inline void draw_picture(uint8_t *pixels, int channels)
{
    uint32_t seed = 0x2545f491;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            bool in_disc = (x - 30) * (x - 30) + (y - 20) * (y - 20) < 200;
            for (int channel = 0; channel < channels; channel++) {
                int shade = (x * (channel + 1) + y * (4 - channel)) / 2 + 8;
                int noise = y > 44 ? random_below(&seed, 24) : 0;
                *pixels++ = (uint8_t)(in_disc ? 200 - 30 * channel : shade + noise);
            }
        }
}

#endif
