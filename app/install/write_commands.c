// write_commands FORMAT TEMPLATE, a step of the build, prints the manual or a shell's completions:
// the template, with the program's commands and flags in place of its line %COMMANDS%.
#include <stdio.h>

#include "app/cli/commands.h"
#include "scene/util/text.h"

// Prints `text` with `escape` before each of the `special` characters.
static void print_escaped(const char *text, const char *special, const char *escape) {
    for (; *text; text++)
        printf("%s%c", strchr(special, *text) ? escape : "", *text);
}

static void print_roff(const char *before, const char *text, const char *after) {
    printf("%s\\&", before);
    print_escaped(text, "-", "\\");
    fputs(after, stdout);
}

// Within double quotes.
static void print_zsh(const char *before, const char *text, const char *after) {
    fputs(before, stdout);
    print_escaped(text, "[]:$`\"", "\\");
    fputs(after, stdout);
}

static void print_words(const char *before, const flag *f, const char *after) {
    fputs(before, stdout);
    for (size_t i = 0; f->words && f->words[i]; i++)
        printf("%s%s", i ? " " : "", f->words[i]);
    fputs(after, stdout);
}

// What a flag's value is, its help shows: "FILE", "DIR", or a list such as "NAME,...".
static bool takes(const flag *f, const char *kind) {
    return f->value && strstr(f->value, kind);
}

// The first command with scene or device flags lists them, and the others refer to it.
static void describe_for_man(const command *c, const listed_flag *list) {
    print_roff(".SS raysmith ", c->name, " ");
    print_roff("", c->operands, "\n");
    print_roff("", c->summary, ".\n");
    for (const listed_flag *listed = list; listed->flag.name; listed++) {
        const flag *f = &listed->flag;
        bool is_shared = strcmp(listed->group, "Flags") != 0;
        bool is_repeat = is_shared && c != &render_command;
        if (is_shared && strcmp(listed->group, listed[-1].group) != 0)
            print_roff(".PP\n", listed->group, is_repeat ? ": as for \\fBrender\\fR.\n" : ":\n");
        if (is_repeat)
            continue;
        printf(f->letter ? ".TP\n\\fB\\-%c, " : ".TP\n\\fB", f->letter);
        print_roff("\\-\\-", f->name, "\\fR");
        print_roff(" \\fI", f->value ? f->value : "", "\\fR\n");
        print_roff("", flag_help(f).text, "\n");
    }
}

static void describe_for_bash(const command *c, const listed_flag *list) {
    printf("    kinds[%s]=%s\n", c->name, c->operands[0] ? "files" : "");
    for (const flag *f; (f = &list++->flag)->name;) {
        const char *kind = takes(f, "FILE") ? "files" : takes(f, "DIR") ? "folders" : "words";
        printf("    flags[%s]+=' --%s'\n", c->name, f->name);
        if (!f->value)
            continue;
        printf("    kinds[%s --%s]=%s words[%s --%s]=", c->name, f->name, kind, c->name, f->name);
        print_words("'", f, "'\n");
        if (f->letter)
            printf("    kinds[%s -%c]=%s\n", c->name, f->letter, kind);
    }
}

static void describe_zsh_flag(const flag *f) {
    print_zsh("[", flag_help(f).text, "]");
    if (f->value)
        print_zsh(":", f->value, ":");
    if (takes(f, "FILE"))
        print_words("{compadd ", f, "; _files}");
    else if (takes(f, "DIR"))
        fputs("_files -/", stdout);
    else if (takes(f, ",..."))
        print_words("_values -s , name ", f, "");
    else if (f->value)
        print_words(f->words ? "(" : " ", f, f->words ? ")" : "");
    puts("\"");
}

static void describe_for_zsh(const command *c, const listed_flag *list) {
    printf("commands+=(\"%s:%s\")\n[[ $words[2] == %s ]] && specs+=(\n%s", c->name, c->summary,
           c->name, c->operands[0] ? "    '*:file:_files'\n" : "");
    for (const flag *f; (f = &list++->flag)->name;) {
        printf("    \"--%s%s", f->name, f->value ? "=" : "");
        describe_zsh_flag(f);
        if (f->letter) {
            printf("    \"-%c", f->letter);
            describe_zsh_flag(f);
        }
    }
    puts(")");
}

static void describe_for_fish(const command *c, const listed_flag *list) {
    printf("complete -c raysmith -n __raysmith_wants_command -a %s -d \"%s\"\n", c->name,
           c->summary);
    if (c->operands[0])
        printf("complete -c raysmith -n '__raysmith_command_is %s' -F\n", c->name);
    for (const flag *f; (f = &list++->flag)->name;) {
        printf("complete -c raysmith -n '__raysmith_command_is %s' -l %s%s", c->name, f->name,
               !f->value          ? ""
               : takes(f, "FILE") ? " -rF"
                                  : " -x");
        if (f->letter)
            printf(" -s %c", f->letter);
        if (takes(f, "DIR"))
            fputs(" -a '(__fish_complete_directories)'", stdout);
        else if (takes(f, ",..."))
            print_words(" -a '(__fish_append , ", f, ")'");
        else if (f->words)
            print_words(" -a '", f, "'");
        printf(" -d \"%s\"\n", flag_help(f).text);
    }
}

int main(int argc, char **argv) {
    static const command *const commands[] = {COMMAND_LIST(COMMAND_ADDRESS) NULL};
    static const char *const formats[] = {"man", "bash", "zsh", "fish", NULL};
    static void (*const describers[])(const command *, const listed_flag *) = {
        describe_for_man, describe_for_bash, describe_for_zsh, describe_for_fish};
    int format = argc == 3 ? word_index(formats, argv[1]) : -1;
    if (format < 0 || !freopen(argv[2], "r", stdin))
        return fputs("usage: write_commands man|bash|zsh|fish TEMPLATE\n", stderr), 1;
    for (char line[1024]; fgets(line, sizeof line, stdin);) {
        if (strcmp(line, "%COMMANDS%\n") != 0)
            fputs(line, stdout);
        else
            for (size_t i = 0; commands[i]; i++)
                describers[format](commands[i], command_list_flags(commands[i]).items);
    }
    return fflush(stdout) != 0;
}
