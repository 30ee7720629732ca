package dev.tutti.storage;

import com.fasterxml.jackson.jr.ob.JacksonJrExtension;
import com.fasterxml.jackson.jr.ob.api.ExtensionContext;
import com.fasterxml.jackson.jr.ob.api.ReaderWriterModifier;
import com.fasterxml.jackson.jr.ob.impl.BeanConstructors;
import com.fasterxml.jackson.jr.ob.impl.JSONWriter;
import com.fasterxml.jackson.jr.ob.impl.POJODefinition;
import java.lang.reflect.RecordComponent;
import java.util.Comparator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a record's components under their own names. Jackson would take {@code issued} for a getter of "sued". */
final class ComponentNames extends JacksonJrExtension {
    @Override
    protected void register(ExtensionContext context) {
        context.insertModifier(new ReaderWriterModifier() {
            @Override
            public @Nullable POJODefinition pojoDefinitionForSerialization(JSONWriter writer, Class<?> type) {
                return type.isRecord() ? definitionOf(type) : null;
            }
        });
    }

    private static POJODefinition definitionOf(Class<?> type) {
        POJODefinition.Prop[] components = Stream.of(type.getRecordComponents())
                .sorted(Comparator.comparing(RecordComponent::getName))
                .map(each -> new POJODefinition.Prop(
                        each.getName(), each.getName(), null, null, each.getAccessor(), null, null))
                .toArray(POJODefinition.Prop[]::new);
        return new POJODefinition(type, components, new BeanConstructors(type));
    }
}
