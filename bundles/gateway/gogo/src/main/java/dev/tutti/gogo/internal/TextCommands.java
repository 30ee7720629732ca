package dev.tutti.gogo.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.felix.service.command.Descriptor;
import org.apache.felix.service.command.Parameter;

/** The little that is wanted of Gogo's shell bundle, which stops the framework when its input ends. */
public final class TextCommands {
    @Descriptor("print the arguments")
    public void echo(@Descriptor("words") Object[] words) {
        System.out.println(Stream.of(words).map(String::valueOf).collect(joining(" ")));
    }

    @Descriptor("print the lines from a pipe that match")
    public void grep(
            @Descriptor("ignore case") @Parameter(names = "-i", presentValue = "true", absentValue = "false")
                    boolean anyCase,
            @Descriptor("print those that do not match")
                    @Parameter(names = "-v", presentValue = "true", absentValue = "false")
                    boolean others,
            @Descriptor("a regular expression") String expression) {
        Pattern pattern = Pattern.compile(expression, anyCase ? Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE : 0);
        new BufferedReader(new InputStreamReader(System.in, UTF_8))
                .lines()
                .filter(line -> pattern.matcher(line).find() != others)
                .forEach(System.out::println);
    }

    @Descriptor("wait")
    public void sleep(@Descriptor("seconds") double seconds) throws InterruptedException {
        Thread.sleep(Math.round(seconds * 1000));
    }
}
