package dev.tutti.cli.print;

import dev.tutti.client.deployment.DeploymentStatus;
import dev.tutti.client.deployment.Observer;
import org.jspecify.annotations.Nullable;

/** Shows a deployment's progress, and remembers how far it got. */
public abstract class ProgressView implements Observer {
    final Terminal terminal;
    private @Nullable DeploymentStatus last;

    ProgressView(Terminal terminal) {
        this.terminal = terminal;
    }

    abstract void show(DeploymentStatus status);

    @Override
    public final void progress(DeploymentStatus status) {
        last = status;
        show(status);
    }

    @Override
    public void cutOff(String reason) {
        terminal.note("Waiting for the broker; the agents carry on. " + reason);
    }

    public @Nullable DeploymentStatus last() {
        return last;
    }
}
