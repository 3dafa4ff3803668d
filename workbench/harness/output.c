/* The text is gathered in a file with no name, beside its destination, so that a run that is
 * killed leaves nothing behind. Committing copies it to a named file and renames that. */
#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

typedef struct file_name {
    char text[PATH_MAX];
} file_name;

static bool cannot_write(const sw_output *output, sw_error *error)
{
    return sw_fail(error, "cannot write %s: %s", output->path, strerror(errno));
}

/* Writing through a symbolic link must not replace the link. */
static file_name destination_of(const char *path)
{
    file_name name;
    if (!realpath(path, name.text))
        snprintf(name.text, sizeof name.text, "%s", path);
    return name;
}

static int create_beside(const file_name *destination, file_name *name)
{
    const char *slash = strrchr(destination->text, '/');
    int folder_length = slash ? (int)(slash + 1 - destination->text) : 0;
    snprintf(name->text, sizeof name->text, "%.*s.spillway-XXXXXX", folder_length,
             destination->text);
    return mkostemp(name->text, O_CLOEXEC);
}

static FILE *open_nameless(const char *path)
{
    file_name destination = destination_of(path), name;
    int descriptor = create_beside(&destination, &name);
    if (descriptor < 0)
        return NULL;
    unlink(name.text);
    return fdopen(descriptor, "w+");
}

bool sw_open_output(sw_output *output, const char *path, sw_error *error)
{
    if (!path || strcmp(path, "-") == 0) {
        *output = (sw_output){stdout, "standard output", true};
        return true;
    }
    struct stat status;
    bool exists = stat(path, &status) == 0;
    *output = (sw_output){NULL, path, exists && !S_ISREG(status.st_mode)};
    if (!exists || access(path, W_OK) == 0)
        output->stream = output->direct ? fopen(path, "we") : open_nameless(path);
    return output->stream || cannot_write(output, error);
}

/* Closes the descriptor. */
static bool copy_text(FILE *text, int descriptor, bool compress)
{
    gzFile file = gzdopen(descriptor, compress ? "wb" : "wbT"); /* T: as it is */
    if (!file) {
        close(descriptor);
        return false;
    }
    char buffer[1 << 16];
    bool copied = fseek(text, 0, SEEK_SET) == 0;
    while (copied && !feof(text)) {
        size_t length = fread(buffer, 1, sizeof buffer, text);
        copied = !ferror(text) && gzfwrite(buffer, 1, length, file) == length;
    }
    return gzclose(file) == Z_OK && copied;
}

/* Those of the file that is replaced, or else those of any new file. */
static mode_t permissions_for(const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0)
        return status.st_mode & 0777;
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static bool put_in_place(const sw_output *output, sw_error *error)
{
    file_name destination = destination_of(output->path), name;
    int descriptor = create_beside(&destination, &name);
    if (descriptor < 0)
        return cannot_write(output, error);
    fchmod(descriptor, permissions_for(destination.text));
    const char *ending = strrchr(output->path, '.');
    if (copy_text(output->stream, descriptor, ending && strcasecmp(ending, ".gz") == 0) &&
        rename(name.text, destination.text) == 0)
        return true;
    cannot_write(output, error);
    unlink(name.text);
    return false;
}

bool sw_commit_output(sw_output *output, sw_error *error)
{
    bool written =
        (fflush(output->stream) == 0 && !ferror(output->stream)) || cannot_write(output, error);
    if (written && !output->direct) {
        sigset_t all, before;
        sigfillset(&all);
        sigprocmask(SIG_BLOCK, &all, &before);
        written = put_in_place(output, error);
        sigprocmask(SIG_SETMASK, &before, NULL);
    }
    sw_discard_output(output);
    return written;
}

void sw_discard_output(sw_output *output)
{
    if (output->stream && output->stream != stdout)
        fclose(output->stream);
    output->stream = NULL;
}
