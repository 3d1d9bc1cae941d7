# Copies a template, putting the program's commands and flags in place of the line @COMMANDS@.
# They are read from the --help of $RAYSMITH. `format` is man, bash, zsh or fish.

function read_help(words, lines,    call, count, line) {
    call = "\"$RAYSMITH\" " words " --help"
    while ((call | getline line) > 0)
        lines[++count] = line
    if (close(call) != 0 || !count)
        exit 1
    return count
}

# Removes what `pattern` matches from the start of `rest`, and returns it.
function take(pattern,    taken) {
    taken = match(rest, "^" pattern) ? substr(rest, 1, RLENGTH) : ""
    rest = substr(rest, length(taken) + 1)
    return taken
}

# The plain words of a list such as "none, sky or a colour" or "y|z", each after a space.
function plain_words(list,    items, count, i, words) {
    gsub(/\[[^]]*\]/, "", list)
    count = split(list, items, /\||, | or /)
    for (i = 1; i <= count; i++)
        if (items[i] ~ /^[a-z]+$/)
            words = words " " items[i]
    return words
}

# Of a line such as "  -o, --output FILE   help". The help of a NAME lists the names.
function parse_flag(line) {
    rest = substr(line, 3)
    letter = substr(take("-[a-zA-Z], "), 2, 1)
    flag = take("[^ ]+")
    value = substr(take(" [^ ]+"), 2)
    take(" +")
    help = rest
    choices = substr(plain_words(value) (value ~ /NAME/ ? plain_words(help) : ""), 2)
    is_list = value ~ /,\.\.\./
    paths = value ~ /FILE/ ? "files" : value ~ /DIR/ ? "folders" : ""
}

function roff(text) {
    gsub(/-/, "\\-", text)
    return "\\&" text
}

function quoted(text) {
    gsub(/'/, "'\"'\"'", text)
    return "'" text "'"
}

function zsh_escaped(text) {
    gsub(/\[|\]|:/, "\\\\&", text)
    return text
}

function print_command(    takes_files) {
    takes_files = operands != ""
    if (format == "man")
        print ".SS " roff("raysmith " command (takes_files ? " " operands : "")) "\n" roff(summary) "."
    if (format == "bash")
        print "        '" command " -' " (takes_files ? "files" : "''") " ''"
    if (format == "zsh")
        print "commands+=(" quoted(command ":" summary) ")" \
              (takes_files ? "\n[[ $words[2] == " command " ]] && specs+=('*:file:_files')" : "")
    if (format == "fish")
        print "complete -c raysmith -n __raysmith_wants_command -a " command " -d " quoted(summary) \
              (takes_files ? "\n" fish_start() " -F" : "")
}

function fish_start() {
    return "complete -c raysmith -n '__raysmith_command_is " command "'"
}

function fish_choices() {
    if (paths == "folders")
        return "(__fish_complete_directories)"
    return is_list ? "(__fish_append , " choices ")" : choices
}

function zsh_action() {
    if (paths == "files" && choices != "")
        return "{compadd " choices "; _files}"
    if (paths != "")
        return paths == "files" ? "_files" : "_files -/"
    return choices == "" ? " " : is_list ? "_values -s , name " choices : "(" choices ")"
}

function print_spelling(name) {
    if (format == "bash")
        print "        '" command " " name "' " quoted(value == "" ? "switch" : paths) " " quoted(choices)
    if (format == "zsh")
        print "[[ $words[2] == " command " ]] && specs+=(" \
              quoted(name (value != "" && name == flag ? "=" : "") "[" zsh_escaped(help) "]" \
                     (value == "" ? "" : ":" zsh_escaped(value) ":" zsh_action())) ")"
}

function print_flag() {
    if (format == "man")
        print ".TP\n\\fB" roff((letter == "" ? "" : "-" letter ", ") flag) "\\fR" \
              (value == "" ? "" : " \\fI" roff(value) "\\fR") "\n" roff(help)
    if (format == "fish")
        print fish_start() " -l " substr(flag, 3) (letter == "" ? "" : " -s " letter) \
              (value == "" ? "" : paths == "files" ? " -rF" : " -x") \
              (choices == "" && paths != "folders" ? "" : " -a " quoted(fish_choices())) " -d " quoted(help)
    print_spelling(flag)
    if (letter != "")
        print_spelling("-" letter)
}

function describe_command(    lines, count, i, title, is_repeat) {
    count = read_help(command, lines)
    operands = substr(lines[1], length("Usage: raysmith " command " ") + 1)
    sub(/ *\[FLAGS\]$/, "", operands)
    print_command()
    for (i = 2; i <= count; i++) {
        # The manual gives each group of shared flags once, under the first command that has it.
        if (format == "man" && lines[i] ~ /^[A-Z].*:$/) {
            title = lines[i]
            is_repeat = title != "Flags:" && title in first_with
            if (!is_repeat)
                first_with[title] = command
            if (title != "Flags:" && !(is_repeat && title == "Help:"))
                print ".PP\n" roff(title) (is_repeat ? " as for \\fB" first_with[title] "\\fR." : "")
        }
        if (lines[i] ~ /^  -/ && !is_repeat) {
            parse_flag(lines[i])
            print_flag()
        }
    }
}

$0 != "@COMMANDS@" {
    gsub(/@VERSION@/, version)
    print
    next
}

{
    line_count = read_help("", overview)
    for (row = 1; row <= line_count; row++) {
        rest = overview[row]
        if (take("  ") != "") {
            command = take("[a-z]+")
            take(" +")
            summary = rest
            describe_command()
        }
    }
}
