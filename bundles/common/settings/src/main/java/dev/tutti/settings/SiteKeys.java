package dev.tutti.settings;

import static java.util.stream.Collectors.joining;

import dev.tutti.identity.Instance;
import dev.tutti.identity.Labels;
import dev.tutti.identity.Site;
import dev.tutti.tosca.Yaml;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The keys of {@code agent.yaml} that set one gateway apart. */
final class SiteKeys {
    private static final String DIRECT = "none";
    private static final int LAST_PORT = 0xffff;

    private SiteKeys() {}

    static Site read(Yaml file, Site below) {
        return new Site(
                name(file.get("name")).orElse(below.name()),
                labels(file.get("labels"), below.labels()),
                proxy(file.get("proxy")).orElse(below.proxy()),
                file.get("no_proxy").exists() ? exceptions(file.get("no_proxy")) : below.noProxy());
    }

    private static Optional<String> name(Yaml value) {
        Optional<String> name = value.text();
        name.ifPresent(text -> {
            if (text.matches("[^/]+/[^/]+")) {
                value.problem("the image decides the agent, so give only the instance: name: "
                        + text.replaceAll(".*/|@.*", ""));
            } else if (text.equals(Instance.ALL)) {
                value.problem("an instance cannot be called '" + Instance.ALL + "'; give it another name");
            } else {
                SettingsFile.checkName("instance", text, value);
            }
        });
        return name;
    }

    private static Map<String, String> labels(Yaml section, Map<String, String> below) {
        Map<String, String> labels = new HashMap<>(below);
        for (Yaml label : section.entries()) {
            try {
                Labels.checkName(label.name());
            } catch (IllegalArgumentException e) {
                label.key().problem(String.valueOf(e.getMessage()));
            }
            label.text().ifPresent(text -> labels.put(label.name(), text));
        }
        return labels;
    }

    /** The message does not quote it, as it may hold a password. */
    private static Optional<String> proxy(Yaml value) {
        Optional<String> proxy = value.text().map(text -> text.equals(DIRECT) ? "" : text);
        if (proxy.isPresent() && !proxy.get().isEmpty() && !isProxy(proxy.get())) {
            value.problem(
                    "proxy must be none, or of the form http://user:password@host:port, with special characters percent-encoded");
        }
        return proxy;
    }

    private static boolean isProxy(String text) {
        try {
            var url = new URI(text.contains("://") ? text : "http://" + text);
            return "http".equalsIgnoreCase(url.getScheme()) && url.getHost() != null && url.getPort() <= LAST_PORT;
        } catch (URISyntaxException e) {
            return false;
        }
    }

    private static String exceptions(Yaml list) {
        return list.items().stream().flatMap(item -> item.text().stream()).collect(joining(","));
    }
}
