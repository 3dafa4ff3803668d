/* The printf family, without %a, %n and wide characters. Reals are converted exactly. */
#include "runtime.h"

/* No double has more than 767 significant decimal digits. */
enum { MOST_DIGITS = 810, BILLION = 1000000000 };

extern stream *stdout;
size_t fwrite(const void *bytes, size_t size, size_t count, stream *file);

/* A buffer that empties into a file when it is full, or else drops what does not fit. */
typedef struct {
    char *bytes;
    size_t capacity, used, total;
    stream *file;
} sink;

typedef struct {
    bool left, zeros, alternate, wide;
    const char *prefix;
    int width, precision, halvings;
    char letter;
} conversion;

/* The number 0.digits times ten to the power `point`, without trailing zeros. */
typedef struct {
    char digits[MOST_DIGITS];
    int count, point;
} decimal;

static void put(sink *output, char character)
{
    if (output->file && output->used == output->capacity) {
        fwrite(output->bytes, 1, output->used, output->file);
        output->used = 0;
    }
    if (output->used < output->capacity)
        output->bytes[output->used++] = character;
    output->total++;
}

static void repeat(sink *output, char character, int count)
{
    while (count-- > 0)
        put(output, character);
}

/* Writes what precedes a body of this length, and returns how many spaces must follow it. */
static int open_field(sink *output, const conversion *field, int length)
{
    int padding = field->width - length - (int)strlen(field->prefix);
    repeat(output, ' ', field->left || field->zeros ? 0 : padding);
    for (const char *next = field->prefix; *next; next++)
        put(output, *next);
    repeat(output, '0', !field->left && field->zeros ? padding : 0);
    return field->left ? padding : 0;
}

static void put_text(sink *output, conversion *field, const char *text, int length)
{
    field->zeros = false;
    int padding = open_field(output, field, length);
    while (length--)
        put(output, *text++);
    repeat(output, ' ', padding);
}

static void put_integer(sink *output, conversion *field, uint64_t value)
{
    int bits = field->letter == 'o' ? 3 : tolower(field->letter) == 'x' ? 4 : 0, count = 0;
    const char *alphabet = field->letter == 'X' ? "0123456789ABCDEF" : "0123456789abcdef";
    char digits[24];
    if (field->alternate && bits == 4 && value)
        field->prefix = field->letter == 'X' ? "0X" : "0x";
    for (; value; value = bits ? value >> bits : value / 10)
        digits[count++] = alphabet[bits ? value & ((1 << bits) - 1) : value % 10];
    if ((!count && field->precision) || (field->alternate && bits == 3))
        digits[count++] = '0';
    field->zeros &= field->precision < 0;
    int padding = open_field(output, field, count > field->precision ? count : field->precision);
    repeat(output, '0', field->precision - count);
    while (count)
        put(output, digits[--count]);
    repeat(output, ' ', padding);
}

/* Halving is multiplying by five and moving the point, so every step is exact. */
static void expand(decimal *number, double value)
{
    number->count = 0;
    number->point = 1;
    if (value == 0)
        return;
    int exponent, size = 2;
    uint64_t fraction = split_double(value, &exponent);
    uint32_t limbs[MOST_DIGITS / 9] = {fraction % BILLION, fraction / BILLION};
    for (int steps = exponent < 0 ? -exponent : exponent; steps > 0; steps--) {
        uint64_t carry = 0;
        for (int i = 0; i < size; i++, carry /= BILLION)
            limbs[i] = (carry += (uint64_t)limbs[i] * (exponent < 0 ? 5 : 2)) % BILLION;
        if (carry)
            limbs[size++] = (uint32_t)carry;
    }
    while (size--)
        for (uint32_t unit = BILLION / 10; unit; unit /= 10) {
            int digit = (int)(limbs[size] / unit % 10);
            if (digit || number->count)
                number->digits[number->count++] = (char)('0' + digit);
        }
    number->point = number->count + (exponent < 0 ? exponent : 0);
    while (number->digits[number->count - 1] == '0')
        number->count--;
}

static char digit_at(const decimal *number, int index)
{
    return index >= 0 && index < number->count ? number->digits[index] : '0';
}

static void round_to_even(decimal *number, int kept)
{
    if (kept >= number->count)
        return;
    char next = digit_at(number, kept);
    bool up =
        next > '5' || (next == '5' && (number->count > kept + 1 || digit_at(number, kept - 1) & 1));
    number->count = kept < 0 ? 0 : kept;
    while (number->count && number->digits[number->count - 1] == (up ? '9' : '0'))
        number->count--;
    if (up && number->count) {
        number->digits[number->count - 1]++;
    } else if (up) {
        number->digits[number->count++] = '1';
        number->point++;
    }
}

static void put_decimal(sink *output, conversion *field, const decimal *number, int places,
                        bool scientific)
{
    int point = scientific ? 1 : number->point, whole = point > 0 ? point : 1;
    int exponent = number->point > 0 ? number->point - 1 : 1 - number->point;
    bool dot = places || field->alternate;
    int padding =
        open_field(output, field, whole + dot + places + (scientific ? 4 + (exponent > 99) : 0));
    for (int i = point - whole; i < point + places; i++) {
        put(output, digit_at(number, i));
        repeat(output, '.', dot && i == point - 1);
    }
    if (scientific) {
        put(output, field->letter < 'a' ? 'E' : 'e');
        put(output, number->point > 0 ? '+' : '-');
        for (int unit = exponent > 99 ? 100 : 10; unit; unit /= 10)
            put(output, (char)('0' + exponent / unit % 10));
    }
    repeat(output, ' ', padding);
}

static void put_real(sink *output, conversion *field, double value)
{
    static const char names[2][2][4] = {{"inf", "INF"}, {"nan", "NAN"}};
    if (bits_of(value) & SIGN_BIT)
        field->prefix = "-";
    if (!__builtin_isfinite(value)) {
        put_text(output, field, names[value != value][field->letter < 'a'], 3);
        return;
    }
    decimal number;
    int style = tolower(field->letter), places = field->precision < 0 ? 6 : field->precision;
    expand(&number, value);
    if (style == 'g') {
        int significant = places ? places : 1;
        round_to_even(&number, significant);
        style = number.point < -3 || number.point > significant ? 'e' : 'f';
        places =
            (field->alternate ? significant : number.count) - (style == 'e' ? 1 : number.point);
        places = places < 0 ? 0 : places;
    }
    round_to_even(&number, places + (style == 'e' ? 1 : number.point));
    put_decimal(output, field, &number, places, style == 'e');
}

static int parse_count(const char **format, va_list *arguments)
{
    int count = 0;
    if (**format == '*') {
        ++*format;
        return va_arg(*arguments, int);
    }
    while (isdigit(**format))
        count = count * 10 + *(*format)++ - '0';
    return count;
}

static const char *parse_conversion(conversion *field, const char *format, va_list *arguments)
{
    *field = (conversion){.prefix = "", .precision = -1};
    for (; *format && strchr("-+ #0", *format); format++) {
        field->left |= *format == '-';
        field->zeros |= *format == '0';
        field->alternate |= *format == '#';
        if (*format == '+' || (*format == ' ' && !*field->prefix))
            field->prefix = *format == '+' ? "+" : " ";
    }
    field->width = parse_count(&format, arguments);
    if (field->width < 0) {
        field->left = true;
        field->width = -field->width;
    }
    if (*format == '.') {
        format++;
        field->precision = parse_count(&format, arguments);
    }
    for (; *format && strchr("hljztL", *format); format++) {
        field->halvings += *format == 'h';
        field->wide |= *format == 'j' || (format[0] == 'l' && format[1] == 'l');
    }
    field->letter = *format;
    if (!strchr("dieEfFgG", *format))
        field->prefix = "";
    return *format ? format + 1 : format;
}

static void convert_integer(sink *output, conversion *field, va_list *arguments)
{
    int unused = field->wide ? 0 : 64 - (32 >> field->halvings);
    uint64_t value = field->wide ? va_arg(*arguments, uint64_t) : va_arg(*arguments, unsigned);
    value <<= unused;
    if (strchr("di", field->letter) && value & SIGN_BIT) {
        field->prefix = "-";
        value = -value;
    }
    put_integer(output, field, value >> unused);
}

static void convert(sink *output, conversion *field, va_list *arguments)
{
    if (field->letter == 'p') {
        field->letter = 'x';
        field->alternate = true;
    }
    if (strchr("diouxX", field->letter)) {
        convert_integer(output, field, arguments);
    } else if (strchr("eEfFgG", field->letter)) {
        put_real(output, field, va_arg(*arguments, double));
    } else if (field->letter == 's') {
        const char *text = va_arg(*arguments, const char *);
        text = text ? text : "(null)";
        put_text(output, field, text,
                 (int)strnlen(text, field->precision < 0 ? -1 : field->precision));
    } else if (field->letter == 'c') {
        put_text(output, field, &(char){(char)va_arg(*arguments, int)}, 1);
    } else {
        put(output, field->letter);
    }
}

static void put_formatted(sink *output, const char *format, va_list original)
{
    va_list arguments;
    va_copy(arguments, original);
    while (*format) {
        if (*format != '%') {
            put(output, *format++);
            continue;
        }
        conversion field;
        format = parse_conversion(&field, format + 1, &arguments);
        if (field.letter)
            convert(output, &field, &arguments);
    }
    va_end(arguments);
}

WEAK int vsnprintf(char *text, size_t size, const char *format, va_list arguments)
{
    sink output = {.bytes = text, .capacity = size ? size - 1 : 0};
    put_formatted(&output, format, arguments);
    if (size)
        text[output.used] = 0;
    return (int)output.total;
}

WEAK int vfprintf(stream *file, const char *format, va_list arguments)
{
    char buffer[256];
    sink output = {.bytes = buffer, .capacity = sizeof buffer, .file = file};
    put_formatted(&output, format, arguments);
    return fwrite(buffer, 1, output.used, file) == output.used ? (int)output.total : -1;
}

WEAK int vsprintf(char *text, const char *format, va_list arguments)
{
    return vsnprintf(text, SIZE_MAX, format, arguments);
}

WEAK int vprintf(const char *format, va_list arguments)
{
    return vfprintf(stdout, format, arguments);
}

#define RETURN_WITH_ARGUMENTS(call) \
    va_list arguments;              \
    va_start(arguments, format);    \
    int length = call;              \
    va_end(arguments);              \
    return length

WEAK int printf(const char *format, ...)
{
    RETURN_WITH_ARGUMENTS(vprintf(format, arguments));
}

WEAK int fprintf(stream *file, const char *format, ...)
{
    RETURN_WITH_ARGUMENTS(vfprintf(file, format, arguments));
}

WEAK int sprintf(char *text, const char *format, ...)
{
    RETURN_WITH_ARGUMENTS(vsprintf(text, format, arguments));
}

WEAK int snprintf(char *text, size_t size, const char *format, ...)
{
    RETURN_WITH_ARGUMENTS(vsnprintf(text, size, format, arguments));
}
