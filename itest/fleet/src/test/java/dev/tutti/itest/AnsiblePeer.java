package dev.tutti.itest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The same scripts as a playbook, over SSH to this machine's loopback, with Mitogen. */
final class AnsiblePeer implements AutoCloseable {
    private final Path folder;
    private final Sshd sshd;

    AnsiblePeer(Chains chains, Path folder) throws IOException {
        this.folder = Files.createDirectories(folder);
        sshd = new Sshd(folder);
        Files.writeString(
                folder.resolve("hosts"), String.join("\n", chains.agents()) + """

                [all:vars]
                ansible_host=127.0.0.1
                ansible_port=%d
                ansible_ssh_private_key_file=%2$s/user
                ansible_ssh_common_args=-oUserKnownHostsFile=%2$s/known_hosts
                ansible_python_interpreter=/usr/bin/python3
                """.formatted(sshd.port, folder));
        Files.writeString(folder.resolve("ansible.cfg"), """
                [defaults]
                inventory = hosts
                strategy_plugins = /usr/lib/python3/dist-packages/ansible_mitogen/plugins/strategy
                [ssh_connection]
                pipelining = True
                """);
        // The script is already in place, and no shell or fact gathering is asked for: this is Ansible at its best.
        var tasks = new StringBuilder("- hosts: all\n  gather_facts: false\n  tasks:\n");
        for (int task = 0; task < chains.length() * Chains.OPERATIONS.size(); task++) {
            tasks.append("    - {command: /bin/sh %s, environment: {NAME: task%d}}\n".formatted(chains.script(), task));
        }
        Files.writeString(folder.resolve("site.yml"), tasks);
    }

    void play(String strategy) {
        run("env", "LC_ALL=C.UTF-8", "ANSIBLE_STRATEGY=" + strategy, "ansible-playbook", "site.yml");
    }

    private void run(String... command) {
        new Command(folder, List.of(command)).result().ok();
    }

    @Override
    public void close() {
        sshd.close();
    }
}
