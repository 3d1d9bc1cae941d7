#pragma once

// Fills the scratch folder with tiny files that use most of what each reader knows, and makes it
// the working folder.
void make_inputs(void);
