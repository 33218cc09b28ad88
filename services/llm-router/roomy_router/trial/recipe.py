"""Which model, from exactly which files."""

from typing import NamedTuple

CONTEXT_WINDOW = 4096
MODEL_NAME = "SmolLM3-3B"
# Without it the model reasons aloud, and its template adds today's date, which defeats the prompt cache.
SYSTEM_SUFFIX = "\n\n/no_think /system_override"


class File(NamedTuple):
    name: str
    size: int
    sha256: str


class Recipe(NamedTuple):
    repository: str
    revision: str
    files: list[File]
    architecture: str
    pre_tokenizer: str
    converted_bytes: int
    memory_bytes: int

    @property
    def name(self) -> str:
        return f"{self.repository.rpartition('/')[2]}-{self.revision[:8]}-Q4_0"


SMOL_LM3 = Recipe(
    repository=f"HuggingFaceTB/{MODEL_NAME}",
    revision="fcdab600285a1a9288ed2b08a38e2499bb9cca79",
    files=[
        File("config.json", 1_915, "c72b1031274ff4626e434d0019e88e95a767460135db9ee492eb80652b786af1"),
        File("chat_template.jinja", 5_572, "a67c8ce5792ac7cabbdd2c00d55bcea8e5f634408502ac27473e5a02366cab39"),
        File("tokenizer.json", 17_208_819, "7b6a500b662a34eb3f0374db856ba4ad7de4c81040571d78dc0d357238930005"),
        File("tokenizer_config.json", 50_387, "59a64b39f05ee0acf7479bbccf99a44d9e481c1a4a494eb03838ae3c35eb29be"),
        File(
            "model-00001-of-00002.safetensors",
            4_966_315_264,
            "e5eed4113a925264c33e3cdf76cd9f547c06a207ef2270914a7274a2bf685ffd",
        ),
        File(
            "model-00002-of-00002.safetensors",
            1_183_919_744,
            "6c3ad90646457295723e4da5ee8afac47006e20407b122df5174693dd8d68a43",
        ),
    ],
    architecture="SMOLLM3",
    pre_tokenizer="smaug-bpe",
    converted_bytes=1_900_000_000,
    memory_bytes=4_300_000_000,
)
