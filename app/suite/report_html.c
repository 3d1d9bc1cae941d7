// One page that needs no other file: its pictures are data URIs.
#include "app/suite/markup.h"
#include "app/suite/report.h"

static const char HEAD[] =
    "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n"
    "<meta name=viewport content='width=device-width'>\n"
    "<style>\n"
    "body { font: 15px/1.45 system-ui, sans-serif; margin: 24px; background: #1b1c20;\n"
    "       color: #e4e4e8; overflow-wrap: anywhere; }\n"
    "h1 { font-size: 22px; margin: 0; }\n"
    "h2 { font-size: 16px; margin: 0; }\n"
    "p { margin: 4px 0; }\n"
    "main { display: flex; flex-wrap: wrap; gap: 12px; margin-top: 16px; }\n"
    "section { box-sizing: border-box; padding: 12px; border-radius: 6px; background: #27282e; }\n"
    ".failed, .broken { width: 100%; --mark: #ff8078; }\n"
    ".updated, .passed { width: 200px; --mark: #7ed491; }\n"
    ".updated { --mark: #ecc264; }\n"
    ".outcome { color: var(--mark); font-weight: bold; }\n"
    ".note, figcaption { color: #a8a9b3; font-size: 13px; }\n"
    ".pictures { display: flex; flex-wrap: wrap; gap: 12px; margin-top: 8px; }\n"
    "figure { margin: 0; flex: 1 1 160px; max-width: 480px; }\n"
    "img, input { display: block; width: 100%; margin: 0; }\n"
    "img { image-rendering: pixelated;\n"
    "      background: repeating-conic-gradient(#777 0 25%, #999 0 50%) 0 0 / 16px 16px; }\n"
    ".wipe { position: relative; }\n"
    ".wipe img + img { position: absolute; top: 0; clip-path: inset(0 0 0 var(--at, 50%)); }\n"
    "</style>\n";

// Builds each slider from the pictures beside it, so that the page holds them only once.
static const char FOOT[] =
    "</main>\n<script>\n"
    "for (const row of document.querySelectorAll('.sliding')) {\n"
    "  const [reference, result] = row.querySelectorAll('img');\n"
    "  row.insertAdjacentHTML('beforeend', '<figure><figcaption>reference | result</figcaption>'\n"
    "    + '<div class=wipe></div><input type=range step=any aria-label=slider></figure>');\n"
    "  const wipe = row.querySelector('.wipe'), slider = row.querySelector('input');\n"
    "  wipe.append(reference.cloneNode(), result.cloneNode());\n"
    "  slider.oninput = () => wipe.style.setProperty('--at', slider.value + '%');\n"
    "}\n"
    "</script>\n</html>\n";

static void print_picture(const char *caption, const encoded_image *png, bool captioned,
                          FILE *out) {
    if (!png->bytes)
        return;
    fputs("<figure>", out);
    if (captioned)
        fprintf(out, "<figcaption>%s</figcaption>", caption);
    fprintf(out, "<img alt='%s' src='data:image/png;base64,", caption);
    markup_base64(out, png->bytes, png->size);
    fputs("'></figure>\n", out);
}

static void print_scores(const comparison *compared, bool in_full, FILE *out) {
    const compare_scores *scores = &compared->scores;
    fprintf(out, "<p class=note>mean %.2g, region %.2g", scores->mean, scores->region);
    if (in_full)
        fprintf(out, ", alpha %.2g, %s %.3g, RMSE %.3g, PSNR %.1f dB, largest error %.3g",
                scores->alpha, compared->hdr ? "HDR-FLIP" : "FLIP", scores->flip, compared->rmse,
                compared->psnr, compared->largest);
    fputs("</p>\n", out);
}

static void print_case(const case_result *result, FILE *out) {
    const char *outcome = case_outcome_name(result->outcome);
    bool has_problem = result->problem.status != STATUS_OK;
    fprintf(out, "<section class=%s>\n", outcome);
    markup_between(out, "<h2>", result->name, "</h2>\n");
    fprintf(out, "<p><span class=outcome>%s</span>", outcome);
    markup_between(out, " ", result->problem.message, "</p>\n");
    for (uint32_t i = 0; i < result->warnings.count; i++)
        markup_between(out, "<p class=note>warning: ", result->warnings.items[i], "</p>\n");
    if (result->compared.measured)
        print_scores(&result->compared, has_problem, out);
    bool sliding = result->reference.bytes && result->render.bytes && result->compared.measured;
    fprintf(out, "<div class='pictures%s'>\n", sliding ? " sliding" : "");
    print_picture("reference", &result->reference, has_problem, out);
    print_picture("result", &result->render, has_problem, out);
    print_picture("difference (FLIP)", &result->difference, has_problem, out);
    fputs("</div>\n</section>\n", out);
}

void report_print_html(const suite_report *report, FILE *out) {
    fputs(HEAD, out);
    markup_between(out, "<title>Image tests: ", report->suite_path, "</title>\n");
    markup_between(out, "<h1>", report->suite_path, "</h1>\n<p>");
    for (case_outcome outcome = 0; outcome < CASE_OUTCOME_COUNT; outcome++)
        if (report->totals[outcome])
            fprintf(out, "%zu %s, ", report->totals[outcome], case_outcome_name(outcome));
    markup_between(out, "on ", report->device, "</p>\n<main>\n");
    for (case_outcome outcome = 0; outcome < CASE_OUTCOME_COUNT; outcome++)
        for (size_t i = 0; i < report->count; i++)
            if (report->results[i].outcome == outcome)
                print_case(&report->results[i], out);
    fputs(FOOT, out);
}
