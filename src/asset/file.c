/* Taking in a file, from disk or from memory. */
#include "asset/reader.h"
#include "base/host.h"
#include "os/open.h"

enum {
    FIRST_CAPACITY = 16 << 20
};

static horde_status resize(const horde_host *host, horde_owned_bytes *owned, uint64_t size, horde_error *error) {
    void *bytes = (size_t)size == size ? horde_reallocate(host, owned->bytes, owned->size, (size_t)size) : NULL;
    if (!bytes) {
        return HORDE_OUT_OF_MEMORY(error);
    }
    *owned = (horde_owned_bytes){bytes, (size_t)size};
    return HORDE_OK;
}

static horde_status read_more(FILE *file, void *bytes, size_t capacity, size_t *filled, horde_error *error) {
    *filled += fread((char *)bytes + *filled, 1, capacity - *filled, file);
    return ferror(file) ? HORDE_FAIL(error, HORDE_ERROR_IO, "cannot read: %s", strerror(errno)) : HORDE_OK;
}

/* Memory follows the bytes that arrive, not the size that the header claims. One byte past that size is enough to
 * show a file that is too long. */
static horde_status read_all(const horde_host *host, FILE *file, horde_header_reader *read_header,
                             horde_owned_bytes *owned, horde_error *error) {
    char start[sizeof(horde_file_header)];
    horde_file_header header;
    size_t filled = 0;
    HORDE_TRY(read_more(file, start, sizeof start, &filled, error));
    HORDE_TRY(read_header(start, filled, &header, error));
    for (uint64_t capacity = FIRST_CAPACITY; filled <= header.size && !feof(file); capacity *= 2) {
        HORDE_TRY(resize(host, owned, capacity < header.size ? capacity : header.size + 1, error));
        HORDE_TRY(read_more(file, owned->bytes, owned->size, &filled, error));
    }
    HORDE_TRY(resize(host, owned, filled, error));
    memcpy(owned->bytes, start, sizeof start);
    return HORDE_OK;
}

horde_status horde_read_file(const horde_host *host, const char *path, horde_header_reader *read_header,
                             horde_owned_bytes *owned, horde_error *error) {
    FILE *file = horde_open_to_read(path);
    if (!file) {
        horde_status status = errno == EILSEQ ? HORDE_ERROR_ARGUMENT : HORDE_ERROR_IO;
        return HORDE_FAIL(error, status, "cannot open: %s", horde_describe_cause(errno));
    }
    horde_status status = read_all(host, file, read_header, owned, error);
    fclose(file);
    return status;
}

horde_status horde_take_bytes(const horde_asset_desc *desc, const void **bytes, size_t size, horde_owned_bytes *owned,
                              horde_error *error) {
    if (desc && desc->borrow) {
        if ((uintptr_t)*bytes % HORDE_FILE_ALIGNMENT != 0) {
            return HORDE_FAIL(error, HORDE_ERROR_ARGUMENT, "borrowed bytes must be aligned to %d",
                              HORDE_FILE_ALIGNMENT);
        }
        return HORDE_OK;
    }
    const horde_host default_host = {0};
    HORDE_TRY(resize(desc ? &desc->host : &default_host, owned, size, error));
    *bytes = memcpy(owned->bytes, *bytes, size);
    return HORDE_OK;
}

/* A very long path loses its start, so that the file's name and the cause still fit. */
void horde_set_file_error(horde_error *error, const char *path, const horde_error *cause) {
    size_t length = strlen(path);
    size_t room = sizeof cause->message - sizeof "...: " - strlen(cause->message);
    const char *shown = length > room ? path + length - room : path;
    while (shown != path && horde_is_continuation(*shown)) {
        shown++;
    }
    horde_set_error(error, cause->status, "%s%s: %s", shown == path ? "" : "...", shown, cause->message);
}
