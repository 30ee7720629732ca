package dev.tutti.tosca.internal.grammar;

import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Grammar;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads which grammar a file is in, and checks its top level (TOSCA 2.0 section 6; Simple Profile 1.3 section 3.10). */
public final class Header {
    private static final Pattern SIMPLE =
            Pattern.compile("tosca_simple_yaml_1_[0-3]|http://docs\\.oasis-open\\.org/tosca/ns/simple/yaml/1\\.[0-3]");

    private static final Set<String> CHECKED_ELSEWHERE = Set.of("description", "node_templates", "workflows");

    private Header() {}

    /** Whether the file can be read any further. */
    public static boolean check(Element file) {
        Element version = file.get("tosca_definitions_version");
        if (version.text().equals("tosca_2_0")) {
            file.source().readAs(Grammar.TOSCA_2);
        } else if (SIMPLE.matcher(version.text()).matches()) {
            file.source().readAs(Grammar.SIMPLE);
        } else {
            version.problem("tosca_definitions_version is " + (version.exists() ? "unknown" : "missing")
                    + "; set it to tosca_2_0 or tosca_simple_yaml_1_3");
            return false;
        }
        Keynames.FILE.check(file);
        file.get("dsl_definitions").entries();
        for (Element repository : file.get("repositories").entries()) {
            Keynames.REPOSITORY.checkIfLong(repository);
            repository.getOrSelf("url").string();
        }
        if (file.isTosca2()) {
            checkTosca2(file);
        }
        return true;
    }

    public static Element serviceTemplate(Element file) {
        return file.get(file.isTosca2() ? "service_template" : "topology_template");
    }

    /** A name that a file gives to a type or function. */
    public static void checkName(Element definition) {
        if ("".equals(definition.key().string())) {
            definition.key().problem("a name cannot be empty; give it one");
        }
    }

    private static void checkTosca2(Element file) {
        // Section 6.1.
        Element first = file.entries().iterator().next();
        if (!first.name().equals("tosca_definitions_version")) {
            file.get("tosca_definitions_version")
                    .key()
                    .problem("tosca_definitions_version must come first; move it to the top");
        }
        Element service = serviceTemplate(file);
        for (Element holder : List.of(file, service)) {
            holder.entries().stream()
                    .filter(section -> section.isEmpty() && !CHECKED_ELSEWHERE.contains(section.name()))
                    .forEach(section -> section.problem(section.name() + " is empty; fill it in or remove it"));
        }
        file.get("repositories").entries().forEach(Header::checkName);
        Stream.of("inputs", "outputs", "node_templates", "relationship_templates", "groups", "workflows")
                .map(service::get)
                .filter(Element::isMap)
                .forEach(section -> section.entries().forEach(Header::checkName));
        // Section 6.3.
        for (Element definition : file.get("dsl_definitions").entries()) {
            if (!definition.isAnchored() && !definition.isMap() && !definition.isList()) {
                definition.problem(definition.name() + " has no anchor, so nothing can use it; add &"
                        + definition.name() + " or remove it");
            }
        }
        // Section 6.7.1. One that only substitutes is no service of its own, and section 6.7 lets a profile come with
        // those.
        if (file.has("profile")
                && file.get("profile").string() != null
                && service.exists()
                && !service.has("substitution_mappings")) {
            serviceTemplate(file).problem("a profile cannot have a service template; move it to a file of its own");
        }
        file.get("functions").entries().forEach(Header::checkFunction);
        service.get("functions").entries().forEach(Header::checkFunction);
    }

    /** Section 10.4. */
    private static void checkFunction(Element function) {
        checkName(function);
        Keynames.FUNCTION.check(function);
        if (function.name().contains("$")) {
            function.key().problem("the name of a function cannot have a dollar in it; remove that");
        }
        List<Element> signatures = function.get("signatures").items();
        if (signatures.isEmpty()) {
            function.problem("function " + function.name() + " has no signatures; list at least one");
        }
        signatures.forEach(Keynames.SIGNATURE::check);
    }
}
