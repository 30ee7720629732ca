package dev.tutti.agent.sites;

import dev.tutti.agent.platform.Platform;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Settings;
import dev.tutti.planner.reconcile.Likeness;
import dev.tutti.settings.SettingsFile;
import java.util.Map;
import java.util.TreeMap;

/** Tells a deployment what this instance is, as far as it may know. */
public final class SelfPortrait {
    private SelfPortrait() {}

    /** {@code approved} says whether the gateway's organisation has signed the revision, which shows what it reads. */
    public static Likeness of(Platform platform, Instance self, String owner, boolean approved) {
        if (!approved && !platform.settings().get().grants(self.address(), owner, Settings.Privilege.FACTS)) {
            return new Likeness(
                    "",
                    Map.of(),
                    Map.of(),
                    "this instance's labels and facts (add facts to organisations.%s.grant in the gateway's %s)"
                            .formatted(owner, SettingsFile.NAME));
        }
        Map<String, String> labels = platform.facts().labels();
        Map<String, String> facts = new TreeMap<>(platform.facts().latest());
        facts.keySet().removeAll(labels.keySet());
        return new Likeness(self.name(), labels, facts, "");
    }
}
