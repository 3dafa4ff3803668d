/* Figures as gnuplot scripts.
 *
 * gnuplot runs commands that it finds in strings and file names, so every byte of a user's text
 * that is not plainly harmless is written in octal, and a file name starts with ./
 */
#include "gnuplot.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

/* Sizes are in pixels of the SVG, a hundred to the inch. */
enum {
    PANEL_WIDTH = 360,
    PANEL_HEIGHT = 230,
    LEFT = 84,
    RIGHT = 24,
    ABOVE = 34,
    BELOW = 66,
    LEGEND_LINE = 20,
    LETTER = 7,
    SAMPLE = 52,
    CLUSTER = 76
};

typedef struct script {
    FILE *stream;
    const sw_figure *figure;
    const char *data_name; /* NULL if the data is in the script */
    uint32_t columns, width, height, panel_width, panel_height, legend_lines, legend_height;
    uint32_t next_series; /* they are numbered through the data */
} script;

sw_picture_format sw_picture_format_of(const char *path)
{
    static const char *const endings[] = {".svg", ".png", ".pdf"};
    const char *ending = strrchr(path, '.');
    sw_picture_format format = SW_AS_SVG;
    while (format < SW_NO_PICTURE && (!ending || strcasecmp(ending, endings[format]) != 0))
        format++;
    return format;
}

/* The label of a tic is also a format, in which % must be doubled. */
static void print_string(FILE *stream, const char *prefix, const char *text, bool is_format)
{
    fprintf(stream, "\"%s", prefix);
    for (; *text; text++) {
        unsigned char c = iscntrl((unsigned char)*text) ? ' ' : (unsigned char)*text;
        if (c < 128 && (isalnum(c) || strchr(" .,:()+-=/_", c)))
            fputc(c, stream);
        else
            fprintf(stream, c == '%' && is_format ? "\\%03o\\045" : "\\%03o", c);
    }
    fputc('"', stream);
}

static void set_text(const script *s, const char *setting, const char *text, const char *more)
{
    fprintf(s->stream, "set %s ", setting);
    print_string(s->stream, "", text ? text : "", false);
    fprintf(s->stream, "%s\n", more);
}

static script lay_out(FILE *stream, const sw_figure *figure, const char *data_name)
{
    uint32_t count = figure->panels.count, longest = 0;
    script s = {.stream = stream,
                .figure = figure,
                .data_name = data_name,
                .columns = count == 1   ? 1
                           : count <= 4 ? 2
                                        : 3};
    s.panel_width = count == 1 ? 3 * PANEL_WIDTH / 2 : PANEL_WIDTH;
    s.panel_height = count == 1 ? 3 * PANEL_HEIGHT / 2 : PANEL_HEIGHT;
    if (figure->style == SW_BARS && count > 0)
        s.panel_width = SW_MAX(s.panel_width, CLUSTER * figure->panels.items[0].x.names.count);
    s.width = s.columns * (LEFT + s.panel_width + RIGHT);
    for (uint32_t e = 0; e < figure->legend.count; e++)
        longest = SW_MAX(longest, (uint32_t)strlen(figure->legend.items[e]));
    uint32_t most = SW_MAX((s.width - 2 * RIGHT) / (SAMPLE + LETTER * longest), 1);
    s.legend_lines = (figure->legend.count + most - 1) / most;
    s.legend_height = figure->guide == SW_GUIDE_DIAGONAL ? 0 : LEGEND_LINE * s.legend_lines + 10;
    s.height =
        s.legend_height + (count + s.columns - 1) / s.columns * (ABOVE + s.panel_height + BELOW);
    return s;
}

static void print_terminal(const script *s, sw_picture_format format)
{
    fputs("set encoding utf8\nset terminal ", s->stream);
    if (format == SW_AS_SVG)
        fprintf(s->stream, "svg size %u,%u dynamic font 'Helvetica,13'", s->width, s->height);
    else if (format == SW_AS_PNG)
        fprintf(s->stream,
                "pngcairo size %u,%u font 'Helvetica,10' fontscale 2 linewidth 2 pointscale 2",
                2 * s->width, 2 * s->height);
    else
        fprintf(s->stream,
                "pdfcairo size %.2fin,%.2fin font 'Helvetica,14' linewidth 1.4 pointscale 1.1",
                s->width / 100.0, s->height / 100.0);
    fputs(" noenhanced background 'white'\n", s->stream);
}

static void print_style(const script *s, uint32_t entry, bool in_legend)
{
    static const char *const styles[] = {[SW_BARS] = "boxes fill solid noborder",
                                         [SW_CURVES] = "lines linewidth 2",
                                         [SW_GRAPHS] = "linespoints linewidth 2 pointsize 0.8",
                                         [SW_MARKS] = "yerrorbars pointsize 1.2",
                                         [SW_SCATTER] = "points pointsize 0.45"};
    static const int marks[] = {7, 5, 9, 11,
                                13}; /* filled shapes, which tell entries apart without colour */
    sw_figure_style style = s->figure->style;
    fprintf(s->stream, " with %s linecolor '%s'",
            in_legend && style >= SW_MARKS ? "points pointsize 1.1" : styles[style],
            sw_entry_color(s->figure, entry));
    if (style >= SW_GRAPHS)
        fprintf(s->stream, " pointtype %d", marks[entry % SW_COUNT(marks)]);
}

static void print_legend(const script *s)
{
    fprintf(s->stream,
            "\nset key at screen 0.5, screen %.4f center top vertical maxrows %u reverse Left "
            "samplen 2 width 1\n"
            "unset border; unset tics\nplot [0:1] [0:1] -1 notitle",
            1 - 6.0 / s->height, s->legend_lines);
    for (uint32_t e = 0; e < s->figure->legend.count; e++) {
        fputs(", \\\n    keyentry", s->stream);
        print_style(s, e, true);
        fputs(" title ", s->stream);
        print_string(s->stream, "", s->figure->legend.items[e], false);
    }
    fputc('\n', s->stream);
}

static void print_tic(const script *s, double tic, double largest, bool first)
{
    static const char prefixes[] = "kMGT";
    int thousands = largest < 20000 || tic < 1000 ? 0 : (int)(log10(tic * 1.0001) / 3);
    fputs(first ? "" : ", ", s->stream);
    if (thousands > 0 && thousands < (int)sizeof prefixes)
        fprintf(s->stream, "\"%g%c\" %.10g", tic / pow(1000, thousands), prefixes[thousands - 1],
                tic);
    else
        fprintf(s->stream, "\"%g\" %.10g", tic, tic);
}

/* gnuplot would mark only powers of ten, which are too few on a short axis. */
static void print_logarithmic_tics(const script *s, const sw_axis *axis)
{
    static const struct {
        double span, steps[12];
    } scales[] = {{3, {1, 1.1, 1.25, 1.5, 2, 3, 4, 5, 6, 7, 8, 9}},
                  {12, {1, 1.5, 2, 3, 5, 7}},
                  {300, {1, 2, 5}},
                  {INFINITY, {1}}};
    double span = axis->high / axis->low;
    size_t scale = 0;
    while (span > scales[scale].span)
        scale++;
    /* Where labels would crowd, every decade still has its tic, and 1 is among the labelled. */
    int stride = 1 + (int)(log10(span) / 8),
        lowest = stride * (int)floor(log10(axis->low) / stride);
    for (int power = lowest; pow(10, power) <= axis->high; power++) {
        if (power % stride != 0) {
            fprintf(s->stream, ", \"\" 1e%d 1", power);
            continue;
        }
        for (size_t i = 0; i < SW_COUNT(scales[scale].steps) && scales[scale].steps[i] > 0; i++)
            print_tic(s, scales[scale].steps[i] * pow(10, power), axis->high,
                      power == lowest && i == 0);
    }
}

static void print_even_tics(const script *s, const sw_axis *axis)
{
    double rough = (axis->high - axis->low) / 7, power = pow(10, floor(log10(rough)));
    double step = power * (rough > 5 * power ? 10 : rough > 2 * power ? 5 : rough > power ? 2 : 1);
    step = axis->whole ? fmax(step, 1) : step;
    for (int i = 0; i <= 8; i++)
        print_tic(s, (ceil(axis->low / step) + i) * step, axis->high, i == 0);
}

/* A name goes on to a second line at its first space. */
static void print_names(const script *s, const sw_axis *axis)
{
    for (uint32_t n = 0; n < axis->names.count; n++) {
        const char *name = axis->names.items[n], *space = strchrnul(name, ' ');
        print_string(s->stream, "", sw_copy_span(s->figure->arena, name, (size_t)(space - name)),
                     true);
        if (*space) {
            fputc('.', s->stream);
            print_string(s->stream, "\\n", space + 1, true);
        }
        fprintf(s->stream, " %u%s", n, n + 1 < axis->names.count ? ", " : "");
    }
}

static void print_axis(const script *s, char name, const sw_axis *axis)
{
    bool two_lines = false;
    for (uint32_t n = 0; n < axis->names.count; n++)
        two_lines |= strchr(axis->names.items[n], ' ') != NULL;
    set_text(s, name == 'x' ? "xlabel" : "ylabel", axis->label,
             two_lines ? " offset 0,-0.6" : " offset 0,0");
    fprintf(s->stream,
            "set %crange [%.10g:%.10g]; %sset logscale %c\nset %ctics nomirror out scale 0.6,0.4 (",
            name, axis->low, axis->high, axis->logarithmic ? "" : "un", name, name);
    if (axis->logarithmic)
        print_logarithmic_tics(s, axis);
    else if (axis->names.count > 0)
        print_names(s, axis);
    else
        print_even_tics(s, axis);
    fputs(")\n", s->stream);
}

/* An axis without limits reaches a little beyond its data, or down to 0 if it measures an amount.
 */
static sw_axis fitted(const sw_panel *panel, bool is_y, bool both)
{
    sw_axis axis = is_y ? panel->y : panel->x;
    if (axis.low < axis.high)
        return axis;
    double low = INFINITY, high = -INFINITY;
    for (uint32_t s = 0; s < panel->series.count; s++) {
        for (uint32_t d = 0; d < panel->series.items[s].data.count; d++) {
            sw_datum datum = panel->series.items[s].data.items[d];
            low = fmin(low, fmin(is_y || both ? datum.low > 0 ? datum.low : datum.y : low,
                                 !is_y || both ? datum.x : low));
            high = fmax(high, fmax(is_y || both ? fmax(datum.y, datum.high) : high,
                                   !is_y || both ? datum.x : high));
        }
    }
    if (low > high)
        low = high = 1;
    double margin = axis.logarithmic                  ? fmax(pow(high / low, 0.05), 1.1)
                    : axis.names.count || low == high ? 0.5
                                                      : 0.04 * (high - low);
    axis.low = axis.logarithmic ? low / margin : is_y ? 0 : low - margin;
    axis.high = axis.logarithmic ? high * margin
                : is_y           ? (high > 0 ? 1.06 * high : 1)
                                 : high + margin;
    return axis;
}

/* A bar that is too tall for its panel has its height written on it, and a mark that is too high
 * is named at the top. */
static void print_outliers(const script *s, const sw_panel *panel, double top)
{
    for (uint32_t i = 0, named = 0; i < panel->series.count; i++) {
        for (uint32_t d = 0; d < panel->series.items[i].data.count; d++) {
            sw_datum datum = panel->series.items[i].data.items[d];
            if (datum.starred)
                fprintf(s->stream,
                        "set label '*' at first %g, first %g center front offset 0,0.2\n", datum.x,
                        fmin(datum.y, top));
            if (datum.y <= top)
                continue;
            if (s->figure->style == SW_BARS) {
                fprintf(s->stream,
                        "set label '%.0f' at first %g, graph 0.98 right rotate front font ',9' "
                        "offset 0.9,0\n",
                        datum.y, datum.x + datum.width / 2);
                continue;
            }
            set_text(s, "label",
                     sw_format(s->figure->arena, "↑ %s: %.3g",
                               s->figure->legend.items[panel->series.items[i].entry], datum.y),
                     sw_format(s->figure->arena,
                               " at first %g, graph %g offset -0.5,0 textcolor '#555555'", datum.x,
                               0.96 - 0.08 * named++));
        }
    }
}

static void print_series(script *s, const sw_series *series)
{
    fputs(", \\\n    ", s->stream);
    if (s->data_name)
        print_string(s->stream, "./", s->data_name, false);
    else
        fputs("$data", s->stream);
    sw_figure_style style = s->figure->style;
    fprintf(s->stream, " index %u using %s", s->next_series++,
            style == SW_MARKS  ? "1:2:3:4"
            : style == SW_BARS ? "1:2:3"
                               : "1:2");
    print_style(s, series->entry, false);
}

static void print_panel(script *s, uint32_t p)
{
    static const char *const guides[] = {"NaN", "1", "x"};
    const sw_panel *panel = &s->figure->panels.items[p];
    uint32_t left = p % s->columns * (LEFT + s->panel_width + RIGHT) + LEFT;
    uint32_t top =
        s->height - s->legend_height - p / s->columns * (ABOVE + s->panel_height + BELOW) - ABOVE;
    fprintf(s->stream,
            "\nset lmargin at screen %.4f; set rmargin at screen %.4f\nset tmargin at screen %.4f; "
            "set bmargin at screen %.4f\nunset label\n",
            (double)left / s->width, (double)(left + s->panel_width) / s->width,
            (double)top / s->height, (double)(top - s->panel_height) / s->height);
    set_text(s, "title", panel->title, " offset 0,-0.6");
    bool square = s->figure->guide == SW_GUIDE_DIAGONAL;
    sw_axis x = fitted(panel, false, square), y = fitted(panel, true, square);
    print_axis(s, 'x', &x);
    print_axis(s, 'y', &y);
    if (s->figure->style == SW_BARS || s->figure->style == SW_MARKS)
        print_outliers(s, panel, y.high);
    fprintf(s->stream, "plot %s linecolor '#777777' dashtype 2", guides[s->figure->guide]);
    for (uint32_t i = 0; i < panel->series.count; i++)
        if (panel->series.items[i].data.count > 0)
            print_series(s, &panel->series.items[i]);
    fputc('\n', s->stream);
}

static void print_plots(script *s)
{
    fputs("set multiplot\n", s->stream);
    if (s->legend_height)
        print_legend(s);
    fputs("\nset key noautotitle; unset key\nset border 3 linecolor '#555555'\nset "
          "errorbars small\n"
          "set grid ytics linetype 1 linecolor '#e4e4e4'\n",
          s->stream);
    for (uint32_t p = 0; p < s->figure->panels.count; p++)
        print_panel(s, p);
    fputs("unset multiplot\n", s->stream);
}

static void print_data(FILE *stream, const sw_figure *figure, const sw_panel *panel,
                       const sw_series *series)
{
    fputs("# ", stream);
    print_string(stream, "", panel->title, false);
    fputc(' ', stream);
    print_string(stream, "", figure->legend.items[series->entry], false);
    fprintf(stream, ": x y%s\n",
            figure->style == SW_MARKS  ? " low high"
            : figure->style == SW_BARS ? " width"
                                       : "");
    for (uint32_t d = 0; d < series->data.count; d++) {
        sw_datum datum = series->data.items[d];
        fprintf(stream, "%.10g %.10g", datum.x, datum.y);
        if (figure->style == SW_MARKS)
            fprintf(stream, " %.10g %.10g", datum.low, datum.high);
        else if (figure->style == SW_BARS)
            fprintf(stream, " %g", datum.width);
        fputc('\n', stream);
    }
    fputs("\n\n", stream);
}

void sw_print_plot_data(FILE *stream, const sw_figure *figure)
{
    for (uint32_t p = 0; p < figure->panels.count; p++)
        for (uint32_t i = 0; i < figure->panels.items[p].series.count; i++)
            if (figure->panels.items[p].series.items[i].data.count > 0)
                print_data(stream, figure, &figure->panels.items[p],
                           &figure->panels.items[p].series.items[i]);
}

void sw_print_plot_script(FILE *stream, const sw_figure *figure, const char *data_name,
                          const char *picture_name)
{
    script s = lay_out(stream, figure, data_name);
    fputs("# Run gnuplot on this file, in its own folder.\n", stream);
    print_terminal(&s, sw_picture_format_of(picture_name));
    fputs("set output ", stream);
    print_string(stream, "./", picture_name, false);
    fputc('\n', stream);
    print_plots(&s);
}

void sw_print_whole_plot(FILE *stream, const sw_figure *figure, sw_picture_format format)
{
    script s = lay_out(stream, figure, NULL);
    print_terminal(&s, format);
    fputs("$data << END\n", stream);
    sw_print_plot_data(stream, figure);
    fputs("END\n", stream);
    print_plots(&s);
}
