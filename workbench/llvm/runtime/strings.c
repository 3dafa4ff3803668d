/* Memory blocks, strings and character classes in the C locale. */
#include "runtime.h"

typedef uint64_t __attribute__((may_alias)) word;

WEAK void *memcpy(void *target, const void *source, size_t size)
{
    char *to = target;
    const char *from = source;
    if (((uintptr_t)to | (uintptr_t)from) % sizeof(word) == 0)
        for (; size >= sizeof(word); size -= sizeof(word), to += sizeof(word), from += sizeof(word))
            *(word *)to = *(const word *)from;
    while (size--)
        *to++ = *from++;
    return target;
}
ALIAS(__hexagon_memcpy_likely_aligned_min32bytes_mult8bytes, memcpy);

WEAK void *memmove(void *target, const void *source, size_t size)
{
    char *to = target;
    const char *from = source;
    if ((uintptr_t)to - (uintptr_t)from >= size)
        while (size--)
            *to++ = *from++;
    else
        while (size--)
            to[size] = from[size];
    return target;
}

WEAK void *memset(void *target, int byte, size_t size)
{
    char *to = target;
    if ((uintptr_t)to % sizeof(word) == 0)
        for (; size >= sizeof(word); size -= sizeof(word), to += sizeof(word))
            *(word *)to = (uint8_t)byte * 0x0101010101010101u;
    while (size--)
        *to++ = (char)byte;
    return target;
}

WEAK int memcmp(const void *left, const void *right, size_t size)
{
    for (const uint8_t *first = left, *second = right; size--; first++, second++)
        if (*first != *second)
            return *first - *second;
    return 0;
}
ALIAS(bcmp, memcmp);

WEAK void *memchr(const void *block, int byte, size_t size)
{
    for (const uint8_t *next = block; size--; next++)
        if (*next == (uint8_t)byte)
            return (void *)next;
    return NULL;
}

WEAK size_t strnlen(const char *text, size_t limit)
{
    size_t length = 0;
    while (length < limit && text[length])
        length++;
    return length;
}

WEAK size_t strlen(const char *text)
{
    return strnlen(text, SIZE_MAX);
}

WEAK int strncmp(const char *left, const char *right, size_t limit)
{
    for (; limit--; left++, right++)
        if (*left != *right || !*left)
            return (uint8_t)*left - (uint8_t)*right;
    return 0;
}

WEAK int strcmp(const char *left, const char *right)
{
    return strncmp(left, right, SIZE_MAX);
}

WEAK int strncasecmp(const char *left, const char *right, size_t limit)
{
    for (; limit--; left++, right++) {
        int difference = tolower((uint8_t)*left) - tolower((uint8_t)*right);
        if (difference || !*left)
            return difference;
    }
    return 0;
}

WEAK int strcasecmp(const char *left, const char *right)
{
    return strncasecmp(left, right, SIZE_MAX);
}

WEAK char *strcpy(char *target, const char *source)
{
    return memcpy(target, source, strlen(source) + 1);
}

WEAK char *stpcpy(char *target, const char *source)
{
    return strcpy(target, source) + strlen(source);
}

WEAK char *strncpy(char *target, const char *source, size_t size)
{
    return memcpy(memset(target, 0, size), source, strnlen(source, size));
}

WEAK char *strncat(char *target, const char *source, size_t limit)
{
    size_t length = strnlen(source, limit);
    char *end = memcpy(target + strlen(target), source, length);
    end[length] = 0;
    return target;
}

WEAK char *strcat(char *target, const char *source)
{
    return strncat(target, source, SIZE_MAX);
}

WEAK char *strndup(const char *text, size_t limit)
{
    char *copy = malloc(strnlen(text, limit) + 1);
    if (!copy)
        return NULL;
    *copy = 0;
    return strncat(copy, text, limit);
}

WEAK char *strdup(const char *text)
{
    return strndup(text, SIZE_MAX);
}

WEAK char *strchr(const char *text, int character)
{
    for (; *text != (char)character; text++)
        if (!*text)
            return NULL;
    return (char *)text;
}

WEAK char *strrchr(const char *text, int character)
{
    for (size_t i = strlen(text) + 1; i--;)
        if (text[i] == (char)character)
            return (char *)text + i;
    return NULL;
}

WEAK char *strstr(const char *text, const char *part)
{
    for (size_t length = strlen(part); strncmp(text, part, length) != 0; text++)
        if (!*text)
            return NULL;
    return (char *)text;
}

WEAK size_t strspn(const char *text, const char *accepted)
{
    size_t length = 0;
    while (text[length] && strchr(accepted, text[length]))
        length++;
    return length;
}

WEAK size_t strcspn(const char *text, const char *rejected)
{
    size_t length = 0;
    while (!strchr(rejected, text[length]))
        length++;
    return length;
}

WEAK char *strpbrk(const char *text, const char *wanted)
{
    text += strcspn(text, wanted);
    return *text ? (char *)text : NULL;
}

WEAK char *strtok_r(char *text, const char *separators, char **rest)
{
    char *token = text ? text : *rest;
    token += strspn(token, separators);
    *rest = token + strcspn(token, separators);
    if (**rest)
        *(*rest)++ = 0;
    return *token ? token : NULL;
}

WEAK char *strtok(char *text, const char *separators)
{
    static char *rest;
    return strtok_r(text, separators, &rest);
}

/* clang-format off */
#define BETWEEN(low, high) (code >= (low) && code <= (high))
#define OF_CHARACTER(name, result) WEAK int name(int code) { return result; }

OF_CHARACTER(isdigit,  BETWEEN('0', '9'))
OF_CHARACTER(islower,  BETWEEN('a', 'z'))
OF_CHARACTER(isupper,  BETWEEN('A', 'Z'))
OF_CHARACTER(isalpha,  islower(code) || isupper(code))
OF_CHARACTER(isalnum,  isalpha(code) || isdigit(code))
OF_CHARACTER(isxdigit, isdigit(code) || BETWEEN('a', 'f') || BETWEEN('A', 'F'))
OF_CHARACTER(isblank,  code == ' ' || code == '\t')
OF_CHARACTER(isspace,  code == ' ' || BETWEEN('\t', '\r'))
OF_CHARACTER(iscntrl,  code == 127 || BETWEEN(0, 31))
OF_CHARACTER(isprint,  BETWEEN(' ', '~'))
OF_CHARACTER(isgraph,  BETWEEN('!', '~'))
OF_CHARACTER(ispunct,  isgraph(code) && !isalnum(code))
OF_CHARACTER(tolower,  isupper(code) ? code - 'A' + 'a' : code)
OF_CHARACTER(toupper,  islower(code) ? code - 'a' + 'A' : code)
/* clang-format on */
