package dev.tutti.governance.policy;

import dev.cel.bundle.Cel;
import dev.cel.bundle.CelBuilder;
import dev.cel.bundle.CelFactory;
import dev.cel.common.CelIssue;
import dev.cel.common.CelOptions;
import dev.cel.common.CelValidationException;
import dev.cel.common.CelValidationResult;
import dev.cel.common.types.SimpleType;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelRuntime;
import dev.cel.runtime.CelVariableResolver;
import dev.cel.validator.CelValidatorFactory;
import dev.cel.validator.validators.RegexLiteralValidator;
import dev.tutti.client.policy.Question;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A rule's {@code when}, compiled and type-checked. */
record Condition(String source, CelRuntime.Program program) {
    private static final int LONGEST = 4_096;
    private static final int MOST_ITERATIONS = 10_000;
    private static final int LARGEST_REGEX = 2_000;
    private static final Cel CEL = environment();

    /** Takes a mistake, with how many characters of the expression come before it. */
    interface Mistakes {
        void add(int offset, String message);
    }

    /** It is neither true nor false. */
    static final class UndecidedException extends Exception {
        UndecidedException(String why, @Nullable Throwable cause) {
            super(why, cause);
        }
    }

    @SuppressWarnings("deprecation") // The newer runtime copies nested maps, and so fails on values that no rule reads.
    private static Cel environment() {
        CelBuilder builder = CelFactory.legacyCelBuilder()
                .setOptions(CelOptions.current()
                        .maxExpressionCodePointSize(LONGEST)
                        .comprehensionMaxIterations(MOST_ITERATIONS)
                        .maxRegexProgramSize(LARGEST_REGEX)
                        .enableHeterogeneousNumericComparisons(true)
                        .build())
                .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
                .setResultType(SimpleType.BOOL);
        Variables.ALL.forEach((name, variable) -> builder.addVar(name, variable.type()));
        return builder.build();
    }

    /** Null after a mistake. */
    static @Nullable Condition compile(String source, Mistakes mistakes) {
        try {
            CelValidationResult result = CEL.compile(source);
            if (!result.hasError()) {
                result = CelValidatorFactory.standardCelValidatorBuilder(CEL)
                        .addAstValidators(RegexLiteralValidator.INSTANCE)
                        .build()
                        .validate(result.getAst());
            }
            if (!result.hasError()) {
                return new Condition(source, CEL.createProgram(result.getAst()));
            }
            CelIssue first = result.getErrors().get(0);
            int offset = offsetOf(first, source);
            mistakes.add(offset, explained(first.getMessage(), source.substring(offset)));
        } catch (CelValidationException | CelEvaluationException e) {
            mistakes.add(0, String.valueOf(e.getMessage()));
        }
        return null;
    }

    private static int offsetOf(CelIssue issue, String source) {
        int before = source.lines()
                .limit(Math.max(0, issue.getSourceLocation().getLine() - 1))
                .mapToInt(line -> line.length() + 1)
                .sum();
        return Math.min(
                source.length(), before + Math.max(0, issue.getSourceLocation().getColumn()));
    }

    /** Of {@code node.tipe}, CEL says only that there is no {@code node}. */
    private static String explained(String message, String rest) {
        Matcher name = Pattern.compile("\\w+(\\.\\w+)?+(?!\\()").matcher(rest);
        if (!message.startsWith("undeclared reference") || !name.lookingAt()) {
            return message.replace(" (in container '')", "");
        }
        String family = name.group().replaceFirst("\\..*", "") + ".";
        List<String> all = Variables.ALL.keySet().stream().sorted().toList();
        List<String> kin = all.stream().filter(each -> each.startsWith(family)).toList();
        return "there is no variable " + name.group() + "; put text in quotes, or use one of "
                + String.join(", ", kin.isEmpty() ? all : kin);
    }

    /** Where there is no node, as for a shell, one that hangs on a node's values does not hold. */
    boolean holdsFor(Question question) throws UndecidedException {
        var lacksANode = new AtomicBoolean();
        CelVariableResolver variables = name -> {
            if (question.node().name().isEmpty() && Variables.OF_A_NODE.contains(name)) {
                lacksANode.set(true);
                throw new Variables.UnknownException("there is no node");
            }
            return Optional.ofNullable(Variables.ALL.get(name))
                    .map(variable -> variable.value().apply(question));
        };
        try {
            if (program.eval(variables) instanceof Boolean result) {
                return result;
            }
            throw new UndecidedException("it is neither true nor false", null);
        } catch (CelEvaluationException | RuntimeException e) {
            if (lacksANode.get()) {
                return false;
            }
            String why = String.valueOf(e.getMessage()).replaceFirst("^evaluation error.*?: ", "");
            throw new UndecidedException(
                    why.replaceFirst(
                            "key ('.*') is not present in map\\.?",
                            "there is no $1, so the rule has to test has(...) or the type first"),
                    e);
        }
    }
}
