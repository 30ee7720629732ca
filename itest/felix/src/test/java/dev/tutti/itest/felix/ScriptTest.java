package dev.tutti.itest.felix;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How a script finds its interpreter, its inputs and its neighbours. */
class ScriptTest extends OnANode {
    @Test
    void aScriptRunsInTheWorkFolderWithNoStdinAndAppendsToTheLog() throws Exception {
        run(node.script("pwd"));
        run(node.script("cat; echo err >&2"));

        assertThat(node.logged()).isEqualTo(node.workFolder() + "\nerr\n");
    }

    @Test
    void aFailureCarriesTheExitCode() throws Exception {
        assertFails(node.script("exit 7")).hasMessage("exit code 7");
    }

    @ParameterizedTest
    @ValueSource(strings = {"#!/bin/sh -e", "#! /bin/bash  -e ", "#!/usr/bin/env -S bash -e"})
    void optionsOnTheFirstLineAreHonoured(String firstLine) throws Exception {
        node.script(firstLine + "\nfalse\ntrue\n");

        assertFails(node).hasMessage("exit code 1");
        assertFails(node.taking("A")).hasMessage("exit code 1");
    }

    @Test
    void theFirstLineWinsOverTheArtifactType() throws Exception {
        run(node.script("#!/usr/bin/env python3\nprint(6 * 7)").taking("A"));

        assertThat(node.logged()).isEqualTo("42\n");
    }

    @Test
    void pythonNeedsNoFirstLineAndMayComeFromWindows() throws Exception {
        node.artifact(Node.PYTHON, "a.py")
                .script("\uFEFFimport os\r\nopen(os.environ['TUTTI_OUTPUTS'], 'w').write('A=1')\r\n");

        assertThat(run(node.taking("A"))).isEqualTo(Map.of("A", "1"));
    }

    @Test
    void withNoFirstLineItIsBashIfInstalledAndElseSh(@TempDir Path onlySh) throws Exception {
        Files.createSymbolicLink(onlySh.resolve("sh"), Path.of("/bin/dash"));

        run(node.script("echo \"bash=${BASH_VERSION:+yes}\""));
        run(node.input("PATH", onlySh));

        assertThat(node.logged()).isEqualTo("bash=yes\nbash=\n");
    }

    @Test
    void aMissingInterpreterIsNamed() throws Exception {
        assertFails(node.script("#!/usr/bin/env absent\n")).hasMessageContaining("'absent': it is not installed");
        assertFails(node.script("#!/bin/absent\n")).hasMessageContaining("'/bin/absent': there is no such file");
    }

    @ParameterizedTest
    @ValueSource(strings = {"#!/bin/dash\r\n", "\uFEFF#!/bin/dash\n", "\uFEFF#!/usr/bin/env bash\r\n", "\uFEFF\r\n"})
    void aBomOrCrlfChangesNothing(String firstLine) throws Exception {
        Files.writeString(node.artifact().resolveSibling("sibling"), "née");
        String rest = "export A=$(cat \"$(dirname \"$0\")/sibling\")\nif true; then\necho \"é $0\"\nfi\n";
        String text = firstLine + (firstLine.contains("\r") ? rest.replace("\n", "\r\n") : rest);

        assertThat(run(node.script(text).taking("A"))).isEqualTo(Map.of("A", "née"));
        assertThat(node.logged()).isEqualTo("é " + node.artifact() + "\n");
        assertThat(Files.readString(node.artifact())).isEqualTo(text);
        assertThat(node.stateFolder()).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n"})
    void bashStillKnowsThatTheScriptIsTheMainProgram(String lineEnd) throws Exception {
        node.script("#!/bin/bash" + lineEnd + "[[ ${BASH_SOURCE[0]} == \"$0\" && $BASH_SOURCE == \"$0\" ]] && A=main");

        assertThat(run(node.taking("A"))).containsEntry("A", "main");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n"})
    void aBinaryPayloadStaysWhole(String lineEnd) throws Exception {
        byte[] payload = {'\r', '\n', 0, -1, '\r', '\n', 1};
        node.script("#!/bin/bash\ntail -n +4 \"$0\" >payload\nexit\n".replace("\n", lineEnd));
        Files.write(node.artifact(), payload, APPEND);

        run(node.taking("A"));

        assertThat(node.workFolder().resolve("payload")).hasBinaryContent(payload);
    }

    @Test
    void anInputStaysText() throws Exception {
        String text = "$(touch x); \" `touch x` ' \\n %s ü";

        assertThat(run(node.script("export B=\"$A\"").input("A", text).taking("B")))
                .containsEntry("B", text);
        assertThat(node.workFolder()).isEmptyDirectory();
    }

    @Test
    void theAgentsOwnVariablesDoNotPassForInputs() throws Exception {
        run(node.script("echo \"${AGENTS_OWN-absent} $LC_ALL\""));

        assertThat(System.getenv()).containsKey("AGENTS_OWN");
        assertThat(node.logged()).isEqualTo("absent C.UTF-8\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"nul", "a=b", "big"})
    void anInputThatCannotBeAVariableIsNamed(String name) throws Exception {
        String value = Map.of("nul", "a\0b", "big", "é".repeat(65_534)).getOrDefault(name, "");

        assertFails(node.script("true").input(name, value))
                .hasMessageStartingWith("the input '" + name + "' cannot be");
    }

    @Test
    void theLargestInputThatLinuxTakesArrives() throws Exception {
        run(node.script("echo ${#big}").input("big", "x".repeat(131_067)));

        assertThat(node.logged()).isEqualTo("131067\n");
    }
}
