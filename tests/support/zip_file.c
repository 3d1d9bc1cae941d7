#include "tests/support/zip_file.h"

#include <string.h>
#include <zip.h>

bool zip_file_write(const char *path, const zip_entry *entries) {
    zipFile zip = zipOpen(path, APPEND_STATUS_CREATE);
    bool ok = zip;
    for (; ok && entries->name; entries++) {
        size_t size = entries->size ? entries->size : strlen(entries->bytes);
        ok = zipOpenNewFileInZip(zip, entries->name, NULL, NULL, 0, NULL, 0, NULL, Z_DEFLATED,
                                 Z_BEST_SPEED) == ZIP_OK &&
             zipWriteInFileInZip(zip, entries->bytes, (unsigned)size) == ZIP_OK &&
             zipCloseFileInZip(zip) == ZIP_OK;
    }
    return zipClose(zip, NULL) == ZIP_OK && ok;
}
