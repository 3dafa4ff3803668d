#include <stb/stb_vorbis.h> /* has no switch: the header is the implementation */
