package dev.tutti.cli;

import static java.util.Objects.requireNonNull;

import dev.tutti.cli.print.PlanMarkdown;
import dev.tutti.cli.print.PlanText;
import dev.tutti.client.Operator;
import dev.tutti.client.deployment.Deployment;
import dev.tutti.client.deployment.Proposal;
import dev.tutti.client.placement.Outlook;
import dev.tutti.client.summary.Shapes;
import dev.tutti.server.git.Preview;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

@Command(
        name = "plan",
        description = "Show what a deploy would change on each agent, and who learns which value.",
        footer = {"  tutti plan service.yaml --name app --input port=8081", "  tutti plan --git . --format markdown"})
final class PlanCommand extends Action {
    @Mixin
    ModelOptions model;

    @Option(names = "--name", paramLabel = "ID", description = "The deployment.")
    @Nullable
    String id;

    @Mixin
    ModelOptions.Splitting splitting;

    @Mixin
    ModelOptions.ByInstance byInstance;

    @Option(
            names = "--git",
            description = "MODEL is a Git repository: plan all that tutti.yaml lists in its last commit.")
    boolean git;

    @Option(names = "--branch", paramLabel = "B", description = "Default: the one that is checked out.")
    @Nullable
    String branch;

    @Option(names = "--format", paramLabel = "F", description = "text (the default), or markdown for a pull request.")
    Format format = Format.TEXT;

    @Option(names = "--values", description = "Show old and new values in Markdown too. An input may be a password.")
    boolean values;

    enum Format {
        TEXT,
        MARKDOWN
    }

    @Override
    public Integer call() throws IOException, InterruptedException, InvalidModelException {
        ParseResult given = spec.commandLine().getParseResult();
        require(format == Format.TEXT || !tutti().json, "--json and --format markdown exclude each other");
        if (!git) {
            require(id != null, "name the deployment with --name, or pass --git for a repository");
            require(branch == null, "--branch needs --git");
            return planModel(requireNonNull(id));
        }
        require(
                Stream.of("--name", "--input", "--inputs", "--instance-inputs", "--agent", "--strategy")
                        .noneMatch(given::hasMatchedOption),
                "with --git, tutti.yaml names the deployments, their models and their inputs");
        return planCommit(model.path);
    }

    private int planModel(String id) throws IOException, InterruptedException, InvalidModelException {
        try (Operator operator = dial()) {
            Deployment deployment = operator.deployment(id);
            try (var ahead = new ModelAhead(model, byInstance, deployment, terminal())) {
                Proposal proposal = deployment.deploy(ahead, splitting.agent, splitting.strategy, any -> false);
                if (!proposal.caveat().isEmpty()) {
                    terminal().note("warning: " + proposal.caveat());
                }
                String organisation = operator.session().self().address().organisation();
                Preview preview =
                        new Preview("", List.of(Preview.Item.of(id, proposal, List.of()))).withOutlooks(operator);
                Outlook outlook = preview.items().get(0).outlook();
                print(
                        () -> outlook.addTo(Shapes.of(id, organisation, proposal)),
                        () -> format == Format.MARKDOWN
                                ? PlanMarkdown.of(preview, values)
                                : PlanText.of(id, proposal, outlook));
                proposal.checkAllowed();
                return Tutti.DONE;
            }
        }
    }

    private int planCommit(Path folder) throws IOException, InterruptedException {
        try (Operator operator = dial()) {
            Preview preview =
                    Preview.of(operator, folder, branch, model.profilePath()).withOutlooks(operator);
            print(
                    () -> preview.shape(operator.organisation()),
                    () -> format == Format.MARKDOWN ? PlanMarkdown.of(preview, values) : PlanText.of(preview));
            return preview.isAcceptable() ? Tutti.DONE : Tutti.FAILED;
        }
    }

    private void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new ParameterException(spec.commandLine(), otherwise);
        }
    }
}
