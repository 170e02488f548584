/* Stands in for libFuzzer: runs a target on each of the given files, and on pieces of each. */
#include <err.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { LARGEST_INPUT = 1 << 20, CUTS = 64 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int main(int argc, char **argv)
{
    static uint8_t data[LARGEST_INPUT];

    if (argc < 2)
        errx(EXIT_FAILURE, "there is nothing to replay");
    for (int index = 1; index < argc; index++) {
        FILE *file = fopen(argv[index], "r");
        if (!file)
            err(EXIT_FAILURE, "%s", argv[index]);
        size_t size = fread(data, 1, sizeof data, file);
        fclose(file);

        fprintf(stderr, "%s\n", argv[index]);
        for (size_t cut = 0; cut <= CUTS; cut++)
            LLVMFuzzerTestOneInput(data, size * cut / CUTS);
    }
    return EXIT_SUCCESS;
}
