package dev.tutti.itest.felix;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How a script returns values. */
class OutputsTest extends OnANode {
    @Test
    void theLastLineForANameWins() throws Exception {
        node.script("printf 'A=1\\r\\n\\nB=x=y\\r\\nC=\\nA=2' >\"$TUTTI_OUTPUTS\"");

        assertThat(run(node)).isEqualTo(Map.of("A", "2", "B", "x=y", "C", ""));
    }

    @Test
    void aMalformedLineIsAFailure() throws Exception {
        assertFails(node.script("printf 'A=1\\nB: 2\\n' >\"$TUTTI_OUTPUTS\""))
                .hasMessage("line 2 of $TUTTI_OUTPUTS is not NAME=value");
    }

    @ParameterizedTest
    @ValueSource(strings = {"printf 'A=%070000d' 0 >\"$TUTTI_OUTPUTS\"", "export A=$(printf %070000d 0)"})
    void tooMuchIsAFailure(String script) throws Exception {
        assertFails(node.script(script).taking("A")).hasMessageContaining("larger than 64 KiB");
    }

    @Test
    void nothingIsLeftFromAnEarlierRun() throws Exception {
        run(node.script("echo A=1 >>\"$TUTTI_OUTPUTS\"; export B=2").taking("A", "B"));

        assertThat(run(node.script("true"))).isEmpty();
        assertThat(node.stateFolder()).isEmptyDirectory();
    }

    @Test
    void theFileWinsOverAnExport() throws Exception {
        node.script("echo A=file >\"$TUTTI_OUTPUTS\"; export A=export").taking("A");

        assertThat(run(node)).isEqualTo(Map.of("A", "file"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"/bin/dash", "/bin/bash", "/bin/sh -", "/bin/bash --posix"})
    void onlyTheNamedVariablesAreTakenAndInTheSameProcess(String shell) throws Exception {
        node.script("#!" + shell + "\nset -eu\nexport A='one\ntwo\n' EMPTY= OTHER=1 SELF=\"$0 $# $PPID\"\n")
                .taking("A", "EMPTY", "SELF", "UNSET", "not-a-variable");
        String self = node.artifact() + " 0 " + ProcessHandle.current().pid();

        assertThat(run(node)).isEqualTo(Map.of("A", "one\ntwo\n", "EMPTY", "", "SELF", self));
        assertThat(node.logged()).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("successes")
    void anExportArrivesHoweverTheScriptEnds(String shell, String ending) throws Exception {
        node.script("#!" + shell + "\ntrap 'echo bye' EXIT\nexport A=1\n" + ending + "\n");

        assertThat(run(node.taking("A"))).isEqualTo(Map.of("A", "1"));
        assertThat(node.logged()).isEqualTo("bye\n");
    }

    @ParameterizedTest
    @MethodSource("failures")
    void takingExportsKeepsTheExitCode(String shell, String script) throws Exception {
        assertFails(node.script("#!" + shell + "\n" + script + "\n").taking("A"))
                .hasMessage("exit code 3");
    }

    static Stream<Arguments> successes() {
        return onBothShells(
                "",
                "exit",
                "exit 0; A=2",
                "set -euC; false || exit 0",
                "done_() { exit 0; }; done_",
                "cd /; IFS=0; PATH=; (A=2; exit 0)",
                "case exit in\nexit) exit 0 ;;\nesac; false",
                "trap - EXIT; echo bye; exit 0");
    }

    static Stream<Arguments> failures() {
        return onBothShells(
                "exit 3",
                "(exit 3)",
                "(exit 3); exit",
                "set -e; (exit 3); true",
                "trap 'exit 3' EXIT",
                "trap 'true; exit' EXIT; exit 3");
    }

    private static Stream<Arguments> onBothShells(String... scripts) {
        return Stream.of("/bin/dash", "/bin/bash")
                .flatMap(shell -> Stream.of(scripts).map(script -> Arguments.of(shell, script)));
    }
}
