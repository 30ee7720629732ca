package dev.tutti.linker;

import static dev.tutti.linker.Lambda.OBJECT;
import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SUPER;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.SIPUSH;
import static org.objectweb.asm.Opcodes.V17;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Several lambdas of one interface as one class, which takes less memory. An object has one's number and captures. */
final class LambdaClass {
    record Contract(Type type, String method, Type erased) {}

    private static final String NUMBER = "number";

    private final Type self;
    private final String host;
    private final Contract contract;
    private final List<Lambda> lambdas = new ArrayList<>();

    LambdaClass(String name, String host, Contract contract) {
        this.self = Type.getObjectType(name);
        this.host = host;
        this.contract = contract;
    }

    String name() {
        return self.getInternalName();
    }

    Contract contract() {
        return contract;
    }

    /** Returns the code that makes it, from the captured values on the stack. */
    InsnList add(Lambda lambda) {
        if (!lambdas.contains(lambda)) {
            lambdas.add(lambda);
        }
        Method factory = factoryFor(lambda);
        var making = new InsnList();
        making.add(new IntInsnNode(SIPUSH, lambdas.indexOf(lambda)));
        making.add(new MethodInsnNode(INVOKESTATIC, name(), factory.getName(), factory.getDescriptor()));
        return making;
    }

    byte[] bytes() {
        var type = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
        String[] interfaces = {contract.type().getInternalName()};
        type.visit(V17, ACC_FINAL | ACC_SUPER | ACC_SYNTHETIC, name(), null, OBJECT.getInternalName(), interfaces);
        type.visitNestHost(host);
        int captures = lambdas.stream()
                .mapToInt(lambda -> lambda.captured().size())
                .max()
                .orElseThrow();
        var constructor =
                new Method("<init>", Type.VOID_TYPE, withNumber(Collections.nCopies(captures, OBJECT).stream()));
        writeState(type, constructor);
        lambdas.stream().map(this::factoryFor).distinct().forEach(factory -> writeFactory(type, factory, constructor));
        writeDispatch(type);
        return type.toByteArray();
    }

    private Method factoryFor(Lambda lambda) {
        return new Method(
                "of",
                contract.type(),
                withNumber(lambda.captured().stream().map(type -> Lambda.isPrimitive(type) ? type : OBJECT)));
    }

    private static Type[] withNumber(Stream<Type> captured) {
        return Stream.concat(captured, Stream.of(Type.INT_TYPE)).toArray(Type[]::new);
    }

    private static String captured(int index) {
        return "captured" + index;
    }

    private void writeState(ClassWriter type, Method constructor) {
        var code = new GeneratorAdapter(0, constructor, null, null, type);
        code.loadThis();
        code.invokeConstructor(OBJECT, Method.getMethod("void <init>()"));
        Type[] fields = constructor.getArgumentTypes();
        for (int index = 0; index < fields.length; index++) {
            String field = index < fields.length - 1 ? captured(index) : NUMBER;
            type.visitField(ACC_PRIVATE | ACC_FINAL, field, fields[index].getDescriptor(), null, null);
            code.loadThis();
            code.loadArg(index);
            code.putField(self, field, fields[index]);
        }
        code.returnValue();
        code.endMethod();
    }

    private void writeFactory(ClassWriter type, Method factory, Method constructor) {
        var code = new GeneratorAdapter(ACC_STATIC, factory, null, null, type);
        Type[] given = factory.getArgumentTypes();
        code.newInstance(self);
        code.dup();
        for (int index = 0; index < constructor.getArgumentTypes().length - 1; index++) {
            if (index < given.length - 1) {
                code.loadArg(index);
                code.valueOf(given[index]);
            } else {
                code.visitInsn(ACONST_NULL);
            }
        }
        code.loadArg(given.length - 1);
        code.invokeConstructor(self, constructor);
        code.returnValue();
        code.endMethod();
    }

    private void writeDispatch(ClassWriter type) {
        var code = new GeneratorAdapter(
                ACC_PUBLIC, new Method(contract.method(), contract.erased().getDescriptor()), null, null, type);
        Label[] cases = Stream.generate(Label::new).limit(lambdas.size()).toArray(Label[]::new);
        if (cases.length > 1) {
            code.loadThis();
            code.getField(self, NUMBER, Type.INT_TYPE);
            code.visitTableSwitchInsn(0, cases.length - 1, cases[0], cases);
        }
        for (int number = 0; number < cases.length; number++) {
            code.mark(cases[number]);
            lambdas.get(number).forward(code, index -> {
                code.loadThis();
                code.getField(self, captured(index), OBJECT);
            });
        }
        code.endMethod();
    }
}
