/* Assembly text: any bytes are read or refused, and what is read can be shown. */
#include "assembly.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sw_arena arena = {0};
    sw_input *input = sw_open_bytes("text", (sw_span){(const char *)data, size}, NULL);
    sw_recording recording;
    sw_error error;
    for (sw_input_status status;
         (status = sw_read_recording(input, &arena, &recording, &error)) != SW_INPUT_END;)
        for (uint32_t i = 0; status == SW_INPUT_OK && i < recording.function->instructions.count;
             i++)
            sw_instruction_text(&arena, recording.function, NULL, i);
    sw_close_input(input);
    sw_arena_free(&arena);
    return 0;
}
