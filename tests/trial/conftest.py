import pytest
from huggingface_hub import hf_hub_download

from roomy_router.trial import model
from roomy_router.trial.recipe import File, Recipe

# The trial model's small sibling. Its answers are nonsense, but its files and its server are real.
SMALL = Recipe(
    repository="HuggingFaceTB/SmolLM2-135M-Instruct",
    revision="12fd25f77366fa6b3b4b768ec3050bf629380bac",
    files=[
        File("config.json", 861, "8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a"),
        File("tokenizer.json", 2_104_556, "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c"),
        File("tokenizer_config.json", 3_764, "4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df"),
        File("model.safetensors", 269_060_552, "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c"),
    ],
    architecture="LLAMA",
    pre_tokenizer="smollm",
    converted_bytes=100_000_000,
    memory_bytes=400_000_000,
)


@pytest.fixture(scope="session")
def cache_home(tmp_path_factory):
    """Shared, so that the model is converted once. Its source is downloaded once, into the Hugging Face cache."""
    for file in SMALL.files:
        hf_hub_download(SMALL.repository, file.name, revision=SMALL.revision)
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def use_recipe(monkeypatch):
    """Makes the small model the trial model, with any changes given."""

    def use(**changes):
        monkeypatch.setattr(model, "DEFAULT", SMALL._replace(**changes))
        return model.DEFAULT

    return use
