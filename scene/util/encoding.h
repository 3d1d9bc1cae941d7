// Turning bytes into UTF-8.
#pragma once

#include "scene/util/file_read.h"

// The length of the UTF-8 byte order mark at `bytes`: 3, or 0 if there is none.
static inline size_t utf8_mark_size(const char *bytes) {
    return bytes[0] == '\xef' && bytes[1] == '\xbb' && bytes[2] == '\xbf' ? 3 : 0;
}

// What becomes of bytes that are no part of a letter.
typedef enum stray_byte {
    STRAY_REFUSED = -2,
    STRAY_DROPPED = -1,
    STRAY_AS_LATIN1 = 0, // as older Windows programs wrote names
    STRAY_AS_QUESTION_MARK = '?',
    STRAY_AS_REPLACEMENT = 0xfffd
} stray_byte;

// By its byte order mark.
bool file_is_utf16(file_contents file);
// Leaves out the mark and any odd last byte. Half a surrogate pair is refused or dropped. The
// caller frees `text`.
bool file_decode_utf16(file_contents file, stray_byte stray, file_contents *text, failure *why);
// The same in place, refusing strays. Other text stays as it is.
bool file_recode_if_utf16(file_contents *file, failure *why);

// A copy that is valid UTF-8, by one of the STRAY_AS rules. The caller frees it; NULL when out of
// memory.
char *utf8_copy(const char *text, stray_byte stray);
bool is_utf8(const char *text);
// Copies as many whole letters as fit, and gives their length.
size_t utf8_copy_into(char *to, const char *text, size_t size);
