// The files of page/, which are built into the program.
#pragma once

typedef struct page_file {
    const char *path, *type;
    const char *text; // in which {token} stands for the token
} page_file;

// NULL if none has that path.
const page_file *page_find(const char *path);
