#include "app/web/downloads.h"

#include <fcntl.h>
#include <unistd.h>

uint32_t downloads_offer(downloads *d, int file) {
    int *place = &d->files[d->count % KEPT_OFFERS];
    if (d->count >= KEPT_OFFERS)
        close(*place);
    *place = file;
    return d->count++;
}

int downloads_open(const downloads *d, uint32_t number) {
    bool is_kept = number < d->count && d->count - number <= KEPT_OFFERS;
    return is_kept ? fcntl(d->files[number % KEPT_OFFERS], F_DUPFD_CLOEXEC, 0) : -1;
}

void downloads_free(downloads *d) {
    for (uint32_t i = 0; i < d->count && i < KEPT_OFFERS; i++)
        close(d->files[i]);
}
