package dev.tutti.fuzz;

import org.junit.jupiter.api.Test;

class MessageFuzz {
    @Test
    void noMessageCrashesOrHangsAnAgentOrAClient() throws Exception {
        Jazzer.run(
                MessageTarget.class,
                Jazzer.CHECKOUT.resolve(".build/fuzz-messages"),
                "256m",
                "--instrumentation_includes=dev.tutti.**",
                "--instrumentation_excludes=dev.tutti.tosca.**:dev.tutti.fuzz.**",
                "--custom_hook_includes=dev.tutti.**",
                "-max_len=256",
                "-len_control=0");
    }
}
