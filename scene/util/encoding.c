#include "scene/util/encoding.h"

#include <errno.h>
#include <iconv.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    WINDOW_BYTES = 256 // iconv may convert all that it is given again after each stray byte
};

// A decoder's process must not be forked while another thread holds the lock inside iconv_open.
static pthread_mutex_t in_use = PTHREAD_MUTEX_INITIALIZER;

static void take_turn(void) {
    pthread_mutex_lock(&in_use);
}

static void end_turn(void) {
    pthread_mutex_unlock(&in_use);
}

static void make_forks_wait(void) {
    pthread_atfork(take_turn, end_turn, end_turn);
}

// One of the two encodings is UTF-8 and the other UTF-16, so the result is at most twice as long.
// Its bytes are NULL on failure.
static file_contents convert(const char *from, const char *to, file_contents in, stray_byte stray) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_forks_wait);
    take_turn();
    iconv_t converter = iconv_open(to, from);
    end_turn();
    if (converter == (iconv_t)-1) // NOLINT(performance-no-int-to-ptr): as iconv_open defines it
        return (file_contents){0};
    size_t room = 2 * in.size;
    char *text = calloc(room + 1, 1), *out = text;
    for (char *at = (char *)in.bytes, *end = at + in.size; text && at < end;) {
        const char *start = at;
        size_t window = end - at < WINDOW_BYTES ? (size_t)(end - at) : WINDOW_BYTES;
        iconv(converter, &at, &window, &out, &room);
        if (at != start)
            continue;
        if (stray == STRAY_REFUSED) {
            free(text);
            text = out = NULL;
            errno = EILSEQ;
        } else if (stray == STRAY_DROPPED) { // a unit of UTF-16
            at += 2;
        } else { // a byte of UTF-8, which becomes a unit of UTF-16LE
            int unit = stray == STRAY_AS_LATIN1 ? (unsigned char)*at : stray;
            *out++ = (char)(unit & 0xff);
            *out++ = (char)(unit >> 8);
            at++;
        }
    }
    take_turn();
    iconv_close(converter);
    end_turn();
    return (file_contents){text, (size_t)(out - text)};
}

bool file_is_utf16(file_contents file) {
    return strncmp(file.bytes, "\xff\xfe", 2) == 0 || strncmp(file.bytes, "\xfe\xff", 2) == 0;
}

bool file_decode_utf16(file_contents file, stray_byte stray, file_contents *text, failure *why) {
    file_contents units = {file.bytes + 2, file.size - 2 - file.size % 2};
    *text = convert(file.bytes[0] == '\xff' ? "UTF-16LE" : "UTF-16BE", "UTF-8", units, stray);
    if (!text->bytes && errno == ENOMEM)
        return FAIL_OUT_OF_MEMORY(why);
    return text->bytes ||
           FAIL(why, STATUS_INPUT, "cannot be read as UTF-16: %s",
                errno == EILSEQ ? "it holds half a letter" : "iconv lacks its module");
}

bool file_recode_if_utf16(file_contents *file, failure *why) {
    if (!file_is_utf16(*file))
        return true;
    file_contents wide = *file;
    bool ok = file_decode_utf16(wide, STRAY_REFUSED, file, why);
    file_contents_free(&wide);
    return ok;
}

// By way of UTF-16, since from UTF-8 to itself iconv would pass codes beyond Unicode's last.
char *utf8_copy(const char *text, stray_byte stray) {
    size_t ascii = 0;
    while (text[ascii] && (unsigned char)text[ascii] < 0x80)
        ascii++;
    if (!text[ascii])
        return strdup(text);
    file_contents wide = convert("UTF-8", "UTF-16LE", (file_contents){text, strlen(text)}, stray);
    char *copy =
        wide.bytes ? (char *)convert("UTF-16LE", "UTF-8", wide, STRAY_REFUSED).bytes : NULL;
    file_contents_free(&wide);
    return copy;
}

bool is_utf8(const char *text) {
    char *copy = utf8_copy(text, STRAY_AS_QUESTION_MARK);
    bool same = copy && strcmp(copy, text) == 0;
    free(copy);
    return same;
}

size_t utf8_copy_into(char *to, const char *text, size_t size) {
    size_t length = strnlen(text, size - 1);
    while (length && (text[length] & 0xc0) == 0x80)
        length--;
    memcpy(to, text, length);
    to[length] = '\0';
    return length;
}
