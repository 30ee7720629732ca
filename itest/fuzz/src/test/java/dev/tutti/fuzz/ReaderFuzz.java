package dev.tutti.fuzz;

import static dev.tutti.fuzz.Jazzer.CHECKOUT;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ReaderFuzz {
    @Test
    void noInputCrashesOrHangsTheReaderOrFillsItsHeap() throws Exception {
        Path work = CHECKOUT.resolve(".build/fuzz");
        Sample.main(new String[] {
            work.resolve("corpus").toString(),
            CHECKOUT.resolve("examples").toString(),
            CHECKOUT.resolve("../shared/conformance").toString()
        });
        Jazzer.run(ReaderTarget.class, work, "512m", "--instrumentation_includes=dev.tutti.tosca.**", "-max_len=16384");
    }
}
