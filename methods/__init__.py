"""The built-in methods, a file each."""

from .trainers.baselines import Gensim, Pretrained, Random
from .trainers.biimp import BiImp, BiImpGender, BiImpHybrid, UniImpWord2Vec
from .trainers.blend import Blend
from .trainers.cbow import Cbow
from .trainers.fasttext import FastText
from .trainers.glove import Glove, UniImp
from .trainers.oiwe import Oiwe
from .trainers.word2sense import Word2Sense
from .trainers.word2vec import Word2Vec
from .transforms.binary import Binary, BinaryPpa
from .transforms.cluster_rotation import ClusterRotation
from .transforms.concept_rotation import ConceptRotation
from .transforms.debias import HardDebias, Normalize, StrongDebias
from .transforms.drop import Drop, DropGender
from .transforms.ica import Ica
from .transforms.leace import Leace
from .transforms.parsimax import Parsimax
from .transforms.polar import Polar
from .transforms.ppa import Ppa
from .transforms.sae import Sae
from .transforms.sov import Sov
from .transforms.spine import Spine
from .transforms.subwords import FitSubwords

DEFAULT_TRAINER = Word2Vec  # what a transform applies to, when it is named alone
UNCHANGED = Pretrained  # the row of outside vectors as they are

METHODS = [
    # Trainers
    Word2Vec,
    BiImp,
    BiImpGender,
    BiImpHybrid,
    UniImpWord2Vec,
    Cbow,
    Glove,
    UniImp,
    Oiwe,
    Word2Sense,
    FastText,
    Blend,
    # Baselines
    Random,
    Gensim,
    Pretrained,
    # Transforms for interpretability
    ConceptRotation,
    ClusterRotation,
    Polar,
    Sov,
    Parsimax,
    Spine,
    Sae,
    Ica,
    # For quality and size
    FitSubwords,
    Ppa,
    Binary,
    BinaryPpa,
    # For fairness
    HardDebias,
    StrongDebias,
    DropGender,
    Drop,
    Leace,
    Normalize,
]
