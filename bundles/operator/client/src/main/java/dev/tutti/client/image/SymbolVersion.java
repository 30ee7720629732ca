package dev.tutti.client.image;

import java.util.OptionalInt;
import java.util.regex.Pattern;

/** A program names the versions of a library that it needs, and the library those that it has. */
enum SymbolVersion {
    GLIBC("libc.so.6", "GLIBC_2."),
    GLIBCXX("libstdc++.so.6", "GLIBCXX_3.4.");

    final String library;
    private final String series;
    private final Pattern name;

    SymbolVersion(String library, String series) {
        this.library = library;
        this.series = series;
        name = Pattern.compile("\0" + Pattern.quote(series) + "(\\d{1,4})\\b");
    }

    OptionalInt newestIn(String program) {
        return name.matcher(program)
                .results()
                .mapToInt(each -> Integer.parseInt(each.group(1)))
                .max();
    }

    String numbered(int number) {
        return series + number;
    }
}
