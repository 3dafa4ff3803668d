/* Output files that appear whole or not at all. */
#ifndef SPILLWAY_OUTPUT_H
#define SPILLWAY_OUTPUT_H

#include <spillway/base.h>

#include <stdio.h>

typedef struct sw_output {
    FILE *stream; /* write here, and leave it to sw_commit_output to notice errors */
    const char *path;
    bool direct; /* standard output, a device or a pipe */
} sw_output;

/* With the path NULL or "-", the stream is standard output. The path is not copied. */
bool sw_open_output(sw_output *output, const char *path, sw_error *error);
/* Puts the file in place, gzipped if its name ends in ".gz", and closes the stream. */
bool sw_commit_output(sw_output *output, sw_error *error);
/* Closes the stream, and leaves any older file as it was. */
void sw_discard_output(sw_output *output);

#endif
