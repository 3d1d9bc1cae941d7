#include "scene/formats/3mf/archive.h"

#include <errno.h>

#include "scene/expansion.h"

enum {
    BLOCK_BYTES = 1 << 14,
    LONGEST_NAME = 1024
};

static bool fail_damaged(failure *why) {
    return errno == ENOMEM
               ? FAIL_OUT_OF_MEMORY(why)
               : FAIL(why, STATUS_INPUT, "damaged or cut short: it is not a whole ZIP archive");
}

set_key mf_key_of_entry(const char *name) {
    char plain[LONGEST_NAME];
    snprintf(plain, sizeof plain, "%s", name + (*name == '/'));
    size_t length = decode_percents(plain, plain);
    for (size_t i = 0; i < length; i++)
        plain[i] = (char)(plain[i] == '\\' ? '/' : ascii_lower(plain[i]));
    return key_of_name((span){plain, plain + length});
}

bool mf_archive_open(const char *path, size_t size, mf_archive *archive, failure *why) {
    errno = 0;
    *archive = (mf_archive){.zip = unzOpen64(path), .packed_bytes = (double)size};
    if (!archive->zip)
        return fail_damaged(why);
    int result = unzGoToFirstFile(archive->zip);
    for (; result == UNZ_OK; result = unzGoToNextFile(archive->zip)) {
        char name[LONGEST_NAME] = "";
        unz64_file_pos place;
        if (unzGetCurrentFileInfo64(archive->zip, NULL, name, sizeof name - 1, NULL, 0, NULL, 0) ||
            unzGetFilePos64(archive->zip, &place))
            return fail_damaged(why);
        uint32_t number = key_set_add(&archive->names, mf_key_of_entry(name));
        if (number == NO_INDEX ||
            (number == archive->entries.count && !ARRAY_PUSH(archive->entries, place)))
            return FAIL_OUT_OF_MEMORY(why);
    }
    return result == UNZ_END_OF_LIST_OF_FILE || fail_damaged(why);
}

void mf_archive_close(mf_archive *archive) {
    if (archive->zip)
        unzClose(archive->zip);
    key_set_free(&archive->names);
    ARRAY_FREE(archive->entries);
}

bool mf_archive_has(const mf_archive *archive, const char *name) {
    return key_set_find(&archive->names, mf_key_of_entry(name)) != NO_INDEX;
}

static bool pass_blocks(mf_archive *archive, block_taker *take, void *context, failure *why) {
    char block[BLOCK_BYTES];
    for (int size = 1; size > 0;) {
        if ((size = unzReadCurrentFile(archive->zip, block, sizeof block)) < 0)
            return fail_damaged(why);
        archive->unpacked_bytes += size;
        if (!check_expansion("the archive", DECODED_BASE_BYTES, archive->packed_bytes,
                             archive->unpacked_bytes, why) ||
            !take(context, block, (size_t)size, why))
            return false;
    }
    return true;
}

bool mf_archive_read(mf_archive *archive, const char *name, block_taker *take, void *context,
                     failure *why) {
    uint32_t number = key_set_find(&archive->names, mf_key_of_entry(name));
    if (number == NO_INDEX)
        return FAIL(why, STATUS_INPUT, "the archive has no '%s'", excerpt(span_of(name)).text);
    errno = 0;
    bool ok = unzGoToFilePos64(archive->zip, &archive->entries.items[number]) == UNZ_OK &&
                      unzOpenCurrentFile(archive->zip) == UNZ_OK
                  ? pass_blocks(archive, take, context, why)
                  : fail_damaged(why);
    bool checksum_holds = unzCloseCurrentFile(archive->zip) == UNZ_OK;
    return (ok && (checksum_holds || fail_damaged(why))) ||
           FAIL_IN(why, "%s", excerpt(span_of(name)).text);
}
