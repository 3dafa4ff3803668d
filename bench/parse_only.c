/* The peer of throughput.sh: parses each line of standard input with jansson, and does no more. */
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    char *line = NULL;
    size_t capacity = 0;
    for (ssize_t length; (length = getline(&line, &capacity, stdin)) > 0;) {
        json_t *record = json_loadb(line, (size_t)length, JSON_REJECT_DUPLICATES, NULL);
        if (!record)
            return 1;
        json_decref(record);
    }
    free(line);
    return 0;
}
