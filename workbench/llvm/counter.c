/* A qemu plugin that counts executed instructions: `qemu-arm -plugin qemu-counter.so,to=FILE`.
 *
 * Each translated block adds its length to the count as it starts, by code that qemu inlines.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The part of qemu's plugin interface, version 1, that we use. Debian packages no header for it. */
typedef struct qemu_plugin_tb qemu_block;
enum { QEMU_PLUGIN_INLINE_ADD_U64 };
size_t qemu_plugin_tb_n_insns(const qemu_block *block);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*)(uint64_t, qemu_block *));
void qemu_plugin_register_vcpu_tb_exec_inline(qemu_block *block, int operation, void *, uint64_t);
void qemu_plugin_register_atexit_cb(uint64_t id, void (*)(uint64_t, void *), void *context);
int qemu_plugin_install(uint64_t id, const void *information, int argc, char **argv);
const int qemu_plugin_version = 1;

/* qemu passes no context when it translates a block. */
static uint64_t executed;
static pid_t first_process;

static void instrument(uint64_t id, qemu_block *block)
{
    (void)id;
    qemu_plugin_register_vcpu_tb_exec_inline(block, QEMU_PLUGIN_INLINE_ADD_U64, &executed,
                                             qemu_plugin_tb_n_insns(block));
}

static void report(uint64_t id, void *path)
{
    (void)id;
    FILE *file = getpid() == first_process ? fopen(path, "w") : NULL;
    if (file) {
        fprintf(file, "%" PRIu64 "\n", executed);
        fclose(file);
    }
    free(path);
}

int qemu_plugin_install(uint64_t id, const void *information, int argc, char **argv)
{
    (void)information;
    if (argc != 1 || strncmp(argv[0], "to=", strlen("to=")) != 0)
        return -1;
    first_process = getpid();
    qemu_plugin_register_vcpu_tb_trans_cb(id, instrument);
    qemu_plugin_register_atexit_cb(id, report, strdup(argv[0] + strlen("to=")));
    return 0;
}
