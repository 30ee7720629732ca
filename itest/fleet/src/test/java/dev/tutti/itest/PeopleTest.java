package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Several people of one organisation, each in a home of their own. */
@Tag("fleet")
class PeopleTest {
    private static LocalFleet fleet;

    @TempDir
    Path folder;

    private App app;

    @BeforeAll
    static void up() {
        fleet = new LocalFleet("a,guarded");
    }

    @AfterAll
    static void down() {
        fleet.close();
    }

    @BeforeEach
    void makeApp() {
        app = new App(fleet, folder);
    }

    private record Person(Path home) {
        Command.Result tutti(Object... arguments) {
            return Command.tutti(home, arguments).result();
        }
    }

    private Person invite(String home, Object... how) throws IOException {
        Path file = folder.resolve(home + ".json");
        fleet.tutti(Stream.of(Stream.of("org"), Stream.of(how), Stream.of("--out", file))
                        .flatMap(words -> words)
                        .toArray())
                .ok();
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        var person = new Person(folder.resolve(home));
        person.tutti("org", "join", file).ok();
        return person;
    }

    @Test
    void rolesAndLoansLimitWhatPeopleDoAndWhatALeaverHasDeployedKeepsWorking() throws IOException {
        Person viewer = invite("viewer", "add", "viewer");
        Person leaver = invite("leaver", "add", "leaver", "--role", "deploy");
        Person ci = invite("ci", "lend", "--person", "leaver", "--deployment", app.id, "--valid", "1h");
        Path model = app.node("db", "a").save();

        assertThat(viewer.tutti("deploy", model, "--name", app.id).exits(1).err())
                .contains("do not allow");
        assertThat(ci.tutti("deploy", model, "--name", "another").exits(1).err())
                .contains("do not allow");
        ci.tutti("deploy", model, "--name", app.id).ok();
        assertThat(viewer.tutti("logs", app.id).ok().out()).contains("db runs start");
        assertThat(viewer.tutti("invoke", app.id, "db", "Standard.configure")
                        .exits(1)
                        .err())
                .contains("do not allow");
        assertThat(ci.tutti("shell", "a", "-c", "status").exits(1).err()).contains("do not allow");
        assertThat(leaver.tutti("agent", "revoke", "a").exits(1).err()).contains("only an admin");

        assertThat(fleet.tutti("org", "remove", "leaver").ok().err()).contains("2 credentials");
        app.forgetEvents().node("db", "a", "properties: {setting: s2}").save();
        assertThat(leaver.tutti("deploy", model, "--name", app.id, "--timeout", 8)
                        .code())
                .isNotZero();
        assertThat(app.events()).isEmpty();

        // The new instance believes the leaver's head, and the viewer has been given the operators' new key.
        fleet.dev("add", "a");
        Await.until(() -> assertThat(app.events()).containsExactly("db create v1", "db configure s1", "db start"));
        Await.until(() -> assertThat(viewer.tutti("status", app.id).ok().out()).contains("2 at revision 1"));
        app.deploy().ok();
        app.run("undeploy", "--yes").ok();
    }

    @Test
    void fourEyesTakeASecondPersonAndNotASecondCredential() throws IOException {
        Files.writeString(fleet.folderOf("guarded").resolve("agent.yaml"), "four_eyes: true");
        Person author = invite("author", "add", "author", "--role", "deploy,approve");
        Person sameAgain = invite("laptop", "add", "author", "--role", "approve");

        author.tutti("deploy", app.node("db", "guarded").save(), "--name", app.id, "--no-wait")
                .ok();
        Await.until(() -> assertThat(app.run("status").out()).contains("awaiting-approval", "a second person of dev"));
        assertThat(sameAgain.tutti("approve", app.id, "--yes").exits(1).err()).contains("another person");
        assertThat(author.tutti("shell", "guarded", "-c", "status").exits(1).err())
                .contains("tutti allow author@dev");
        assertThat(app.events()).isEmpty();

        assertThat(app.run("approve", "--yes").ok().out()).contains("+#!/bin/sh");
        author.tutti("wait", app.id).ok();
        fleet.tutti("allow", "author", "--on", "guarded").ok();
        assertThat(author.tutti("shell", "guarded", "-c", "status").ok().out()).contains("guarded/1@dev");

        author.tutti("undeploy", app.id, "--yes", "--no-wait").ok();
        assertThat(app.run("approve", "--yes").ok().out()).contains("all its nodes are deleted");
        app.awaitOperation("db delete");
    }

    @Test
    @Tag("slow")
    void anAdminWhoLeavesTakesNoGatewayWithThem() throws IOException {
        assumeThat(LocalFleet.BROKER)
                .as("a Mosquitto with revocation lists closes the lobby to a removed admin's gateways")
                .isNotEqualTo("mosquitto-pair");
        Person admin = invite("admin", "add", "second", "--role", "admin");
        Path gateway = folder.resolve("gateway");
        admin.tutti("agent", "enroll", "theirs", "--out", gateway).ok();
        admin.tutti("deploy", app.node("db", "theirs").save(), "--name", app.id, "--no-wait")
                .ok();
        assertThat(admin.tutti("org", "remove", "1").exits(1).err()).contains("root key");

        Path offline =
                Files.move(fleet.home().resolve("organisations/dev/authority/root.json"), folder.resolve("root.json"));
        assertThat(fleet.tutti("org", "remove", "second").exits(1).err()).contains("pass --root");
        assertThat(fleet.tutti("org", "remove", "second", "--root", offline)
                        .ok()
                        .err())
                .contains("theirs/1@dev");

        // It has never been online, and its certificate is from a key that is now revoked.
        var agent = new OwnAgent(gateway, "true");
        try (agent) {
            app.run("wait").ok();
            assertThat(admin.tutti("undeploy", app.id, "--yes", "--timeout", 8).code())
                    .isNotZero();
            assertThat(app.operations()).containsExactly("db create", "db configure", "db start");
            app.run("undeploy", "--yes").ok();
        }
    }
}
