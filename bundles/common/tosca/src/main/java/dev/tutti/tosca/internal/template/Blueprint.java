package dev.tutti.tosca.internal.template;

import dev.tutti.tosca.internal.grammar.Header;
import dev.tutti.tosca.internal.grammar.Keynames;
import dev.tutti.tosca.internal.load.Library;
import dev.tutti.tosca.internal.types.Types;
import dev.tutti.tosca.internal.values.Clauses;
import dev.tutti.tosca.internal.values.Resolver;
import dev.tutti.tosca.internal.values.TypeChecks;
import dev.tutti.tosca.internal.values.Typing;
import dev.tutti.tosca.internal.yaml.Element;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A file with a service template, and its types, before any input has a value. Many nodes may be substituted by one. */
public record Blueprint(
        Library library,
        Types types,
        Clauses clauses,
        Element template,
        Map<String, Template> nodes,
        Map<String, Template> relationships,
        @Nullable Mappings mappings) {
    public static Blueprint of(Library library) {
        Types types = new Types(library);
        Clauses clauses = new Clauses(types);
        new TypeChecks(types, clauses).checkAll();
        Element template = Header.serviceTemplate(library.main());
        Keynames.SERVICE_TEMPLATE.check(template);
        if (template.isTosca2()
                && template.isMap()
                && template.get("node_templates").isEmpty()) {
            template.problem("a service template needs node_templates; add them");
        }
        Map<String, Template> nodes = Template.allIn(template.get("node_templates"), Keynames.NODE_TEMPLATE);
        return new Blueprint(
                library,
                types,
                clauses,
                template,
                nodes,
                Template.allIn(template.get("relationship_templates"), Keynames.RELATIONSHIP_TEMPLATE),
                Mappings.of(template, nodes, types, clauses));
    }

    /** Its inputs, none of which has a value yet. */
    public InputValues inputs() {
        return new InputValues(template.get("inputs"), types, clauses);
    }

    Typing typing(Resolver resolver) {
        return new Typing(types, clauses, resolver);
    }
}
