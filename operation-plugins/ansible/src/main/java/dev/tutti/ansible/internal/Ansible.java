package dev.tutti.ansible.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.api.operation.OperationContext;
import dev.tutti.api.operation.OperationFailedException;
import dev.tutti.api.operation.User;
import dev.tutti.api.process.Processes;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The gateway's {@code ansible-playbook}. It is looked for each time, since an operation may install it. */
record Ansible(Path program) {
    private static final int LONGEST_FIRST_LINE = 4096;
    private static final Pattern PYTHON_SCRIPT =
            Pattern.compile("#![ \t]*((\\S*/env +)?\\S*python[\\d.]*( +-\\w+)?)\\s*\n");
    private static final String ASK_FOR_PYTHON =
            "\"$0\" --version | sed -n 's/^ *python version = .* (\\(\\/.*\\))$/python=\\1/p' >\"$TUTTI_OUTPUTS\"";

    static Ansible onThePathOf(OperationContext operation) throws OperationFailedException {
        String path = operation.user().isPresent() ? User.PATH : System.getenv().getOrDefault("PATH", "/bin:/usr/bin");
        return Stream.of(path.split(":"))
                .map(folder -> Path.of(folder, "ansible-playbook").toAbsolutePath())
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst()
                .map(Ansible::new)
                .orElseThrow(() -> new OperationFailedException(
                        "Ansible is not installed on this gateway; install ansible-core, so that ansible-playbook is"
                                + " on the " + (operation.user().isPresent() ? "user's" : "agent's") + " PATH "
                                + path));
    }

    /** The command that starts its Python. A wrapper, such as pyenv's, has to be asked. */
    List<String> python(Processes processes, OperationContext operation)
            throws OperationFailedException, IOException, InterruptedException {
        try (InputStream in = Files.newInputStream(program)) {
            Matcher script = PYTHON_SCRIPT.matcher(new String(in.readNBytes(LONGEST_FIRST_LINE), UTF_8));
            if (script.lookingAt()) {
                return List.of(script.group(1).split(" +"));
            }
        }
        Map<String, String> answer = processes.run(List.of("sh", "-c", ASK_FOR_PYTHON, program.toString()), operation);
        String python = answer.get("python");
        if (python == null) {
            throw new OperationFailedException(
                    "`" + program + " --version` does not name its Python; install ansible-core 2.14 or newer");
        }
        return List.of(python);
    }
}
