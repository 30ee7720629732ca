package dev.tutti.tosca.internal.template;

import dev.tutti.tosca.internal.yaml.Element;
import java.net.URL;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The registry that an image comes from (Simple Profile 1.3 section 3.6.6). No problem quotes its URL. */
final class Repository {
    private static final String HOST = "(?:[A-Za-z0-9][A-Za-z0-9.-]*|\\[[\\p{XDigit}:]+])(?::\\d+)?";
    private static final String PATH = "[a-z0-9][a-z0-9._/-]*";
    private static final Pattern URL =
            Pattern.compile("(?:https?://)?(" + HOST + ")(?:/v[12](?=/|$))?(?:/(" + PATH + "?)?)?/?");
    private static final Pattern IMAGE =
            Pattern.compile("(?:" + HOST + "/)?" + PATH + "(?::\\w[\\w.-]*)?(?:@\\w+:\\p{XDigit}+)?");
    private static final Pattern DOCKER_HUB =
            Pattern.compile("(registry\\.)?hub\\.docker\\.com|(index|registry-1)\\.docker\\.io");

    /** Does not exist if the artifact names no repository. */
    private final Element definition;

    Repository(Element definition) {
        this.definition = definition;
    }

    /** The image's name as an engine takes it. */
    String locate(String image, Element at) {
        if (!IMAGE.matcher(image).matches()) {
            at.cannotRun("this is not the name of an image; write it as name:tag or host/name:tag, in lower case");
        }
        if (!definition.exists()) {
            return image;
        }
        Element address = definition.getOrSelf("url");
        Matcher url = URL.matcher(address.text());
        if (!url.matches()) {
            address.cannotRun("this is not a registry's URL; write it as https://host:port/path,"
                    + " and give a password as its credential");
            return image;
        }
        String host = DOCKER_HUB.matcher(url.group(1)).matches() ? "docker.io" : url.group(1);
        // An engine takes a bare word for a user of Docker Hub.
        host += host.matches("localhost|.*[.:].*") ? "" : ":443";
        return image.startsWith(host + "/")
                ? image
                : host + "/" + (url.group(2) == null ? "" : url.group(2) + "/") + image;
    }
}
