#include "app/web/send_file.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zip.h>

#include "app/console/report.h"
#include "app/editor/job.h"
#include "scene/util/paths.h"

enum {
    NAMES_ARE_UTF8 = 1 << 11
};

static bool offer(editor *e, server *to, int file, const char *name) {
    uint32_t number = downloads_offer(&to->site.offers, file);
    server_tell(to, json_pack("[sIo]", "download", (json_int_t)number, message_json(name)));
    editor_notify(e, "Sending %s to your browser", name);
    return true;
}

typedef struct zipping {
    job job;
    server *to;
    FILE *archive; // which has no name
} zipping;

static bool begin_member(zipFile zip, const char *name, const struct stat *file) {
    struct tm when;
    localtime_r(&file->st_mtime, &when);
    zip_fileinfo dated = {0};
    memcpy(&dated.tmz_date, &when, sizeof dated.tmz_date); // minizip's is the start of C's
    return zipOpenNewFileInZip4_64(zip, name, &dated, NULL, 0, NULL, 0, NULL, Z_DEFLATED,
                                   Z_BEST_SPEED, 0, -MAX_WBITS, DEF_MEM_LEVEL, Z_DEFAULT_STRATEGY,
                                   NULL, 0, 0, NAMES_ARE_UTF8, file->st_size > INT32_MAX) == ZIP_OK;
}

static bool add_member(job *j, zipFile zip, const FTSENT *entry, failure *why) {
    const char *name = entry->fts_path + (path_file_name(j->path) - j->path);
    FILE *from = fopen(entry->fts_path, "rbe");
    bool ok = from && begin_member(zip, name, entry->fts_statp);
    char bytes[1 << 16];
    for (size_t size; ok && (size = fread(bytes, 1, sizeof bytes, from));)
        ok = j->order == JOB_GO_ON && zipWriteInFileInZip(zip, bytes, (unsigned)size) == ZIP_OK;
    ok = (ok && !ferror(from) && zipCloseFileInZip(zip) == ZIP_OK) ||
         FAIL(why, STATUS_OUTPUT, "%s: cannot zip it: %s", entry->fts_path, strerror(errno));
    if (from)
        fclose(from);
    return ok;
}

static bool add_members(job *j, zipFile zip, failure *why) {
    FTS *walk = fts_open((char *[]){j->path, NULL}, FTS_LOGICAL, NULL);
    if (!walk)
        return FAIL_OUT_OF_MEMORY(why);
    bool ok = true;
    for (FTSENT *entry; ok && (entry = fts_read(walk));)
        if (entry->fts_info == FTS_F)
            ok = add_member(j, zip, entry, why);
        else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR ||
                 entry->fts_info == FTS_NS)
            ok = FAIL(why, STATUS_INPUT, "%s: %s", entry->fts_path, strerror(entry->fts_errno));
    fts_close(walk);
    return ok;
}

static bool zip_folder(job *j, failure *why) {
    zipping *work = (zipping *)j;
    char path[64] = "";
    if ((work->archive = tmpfile()))
        snprintf(path, sizeof path, "/proc/self/fd/%d", fileno(work->archive));
    zipFile zip = work->archive ? zipOpen64(path, APPEND_STATUS_CREATE) : NULL;
    if (!zip)
        return FAIL(why, STATUS_OUTPUT, "cannot make a temporary file: %s", strerror(errno));
    bool ok = add_members(j, zip, why), is_closed = zipClose(zip, NULL) == ZIP_OK;
    return ok && (is_closed ||
                  FAIL(why, STATUS_OUTPUT, "%s: cannot zip it: %s", j->path, strerror(errno)));
}

static bool offer_archive(editor *e, job *j) {
    const zipping *work = (const zipping *)j;
    char name[NAME_MAX + 8];
    snprintf(name, sizeof name, "%.*s.zip", NAME_MAX, path_file_name(j->path));
    int file = fcntl(fileno(work->archive), F_DUPFD_CLOEXEC, 0);
    return editor_check(e, file >= 0 ||
                               FAIL(&e->why, STATUS_OUTPUT, "%s: %s", name, strerror(errno))) &&
           offer(e, work->to, file, name);
}

static void close_archive(job *j) {
    if (((zipping *)j)->archive)
        fclose(((zipping *)j)->archive);
}

bool send_file(editor *e, server *to, const char *path) {
    static const job_kind kind = {sizeof(zipping), "Zipping",     zip_folder,
                                  offer_archive,   close_archive, .stands_alone = true};
    struct stat about;
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0 || fstat(file, &about) != 0)
        return editor_check(e, FAIL(&e->why, STATUS_INPUT, "%s: %s", path, strerror(errno)));
    if (S_ISREG(about.st_mode))
        return offer(e, to, file, path_file_name(path));
    close(file);
    if (!S_ISDIR(about.st_mode))
        return editor_check(e, FAIL(&e->why, STATUS_INPUT, "%s is not a regular file", path));
    zipping *work = editor_new_job(e, &kind, path_absolute(path).text);
    if (work)
        work->to = to;
    return work && editor_start_job(e, &work->job);
}
