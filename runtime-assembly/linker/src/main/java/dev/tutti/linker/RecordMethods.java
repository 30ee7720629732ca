package dev.tutti.linker;

import static dev.tutti.linker.Lambda.OBJECT;
import static org.objectweb.asm.commons.GeneratorAdapter.ADD;
import static org.objectweb.asm.commons.GeneratorAdapter.EQ;
import static org.objectweb.asm.commons.GeneratorAdapter.MUL;
import static org.objectweb.asm.commons.GeneratorAdapter.NE;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.RecordComponentNode;

/** Spells out a record's implicit {@code equals} and {@code hashCode}. Its {@code toString} is seldom called. */
final class RecordMethods {
    private static final Map<Type, Class<?>> BOXES = Map.of(
            Type.BOOLEAN_TYPE, Boolean.class,
            Type.CHAR_TYPE, Character.class,
            Type.BYTE_TYPE, Byte.class,
            Type.SHORT_TYPE, Short.class,
            Type.INT_TYPE, Integer.class,
            Type.LONG_TYPE, Long.class,
            Type.FLOAT_TYPE, Float.class,
            Type.DOUBLE_TYPE, Double.class);

    private final Type self;
    private final List<RecordComponentNode> components;
    private final GeneratorAdapter code;

    private RecordMethods(ClassNode type, MethodNode method) {
        self = Type.getObjectType(type.name);
        components = Objects.requireNonNullElse(type.recordComponents, List.of());
        method.instructions.clear();
        method.localVariables = null;
        code = new GeneratorAdapter(method, method.access, method.name, method.desc);
    }

    static void link(ClassNode type) {
        for (MethodNode method : type.methods) {
            if (isImplicit(method, "equals")) {
                new RecordMethods(type, method).writeEquals();
            } else if (isImplicit(method, "hashCode")) {
                new RecordMethods(type, method).writeHashCode();
            }
        }
    }

    private static boolean isImplicit(MethodNode method, String name) {
        return method.name.equals(name)
                && Stream.of(method.instructions.toArray())
                        .anyMatch(instruction -> instruction instanceof InvokeDynamicInsnNode site
                                && site.bsm.getOwner().equals("java/lang/runtime/ObjectMethods"));
    }

    private void writeEquals() {
        var equal = new Label();
        var unequal = new Label();
        code.loadThis();
        code.loadArg(0);
        code.ifCmp(OBJECT, EQ, equal);
        code.loadArg(0);
        code.instanceOf(self);
        code.ifZCmp(EQ, unequal);
        for (RecordComponentNode component : components) {
            Type type = Type.getType(component.descriptor);
            code.loadThis();
            code.getField(self, component.name, type);
            code.loadArg(0);
            code.checkCast(self);
            code.getField(self, component.name, type);
            if (Lambda.isPrimitive(type)) {
                code.invokeStatic(ownerFor(type), new Method("compare", Type.INT_TYPE, new Type[] {type, type}));
                code.ifZCmp(NE, unequal);
            } else {
                code.invokeStatic(ownerFor(type), Method.getMethod("boolean equals(Object, Object)"));
                code.ifZCmp(EQ, unequal);
            }
        }
        answerAt(equal, true);
        answerAt(unequal, false);
    }

    private void answerAt(Label label, boolean answer) {
        code.mark(label);
        code.getDelegate().visitFrame(Opcodes.F_SAME, 0, null, 0, null);
        code.push(answer);
        code.returnValue();
    }

    /** The JDK's own formula, so that hash tables have the same order in unit tests and in the product. */
    private void writeHashCode() {
        code.push(0);
        for (RecordComponentNode component : components) {
            Type type = Type.getType(component.descriptor);
            code.push(31);
            code.math(MUL, Type.INT_TYPE);
            code.loadThis();
            code.getField(self, component.name, type);
            Type[] argument = {Lambda.isPrimitive(type) ? type : OBJECT};
            code.invokeStatic(ownerFor(type), new Method("hashCode", Type.INT_TYPE, argument));
            code.math(ADD, Type.INT_TYPE);
        }
        code.returnValue();
    }

    private static Type ownerFor(Type type) {
        return Type.getType(BOXES.getOrDefault(type, Objects.class));
    }
}
